//! The attributes of functions, of calls and of their parameters.

use odessa::prelude::*;
use odessa::{DictionaryAttr, Text};
use rustc_hash::FxHashMap;

use super::Exporter;
use super::text::{Quoted, words};
use crate::llvm::backend::Fields;
use crate::llvm::{
    CConv, ConstantRangeAttr, FramePointerKind, MemoryEffectsAttr, ModRefInfo, TargetFeaturesAttr,
    UwTableKind, VScaleRangeAttr,
};

/// The attributes of functions that LLVM knows as keywords without a value. It takes any other as a string.
const KEYWORDS: &str = "alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete \
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize mustprogress \
    naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat \
    noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync \
    nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine readnone readonly \
    returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag \
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type \
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable \
    willreturn writeonly";

/// The attributes that are set or not, each with its text.
const SWITCHES: [(&str, &str); 15] = [
    ("always_inline", "alwaysinline"),
    ("convergent", "convergent"),
    ("inline_hint", "inlinehint"),
    ("no_inline", "noinline"),
    ("no_unwind", "nounwind"),
    ("optimize_none", "optnone"),
    ("will_return", "willreturn"),
    ("arm_streaming", "\"aarch64_pstate_sm_enabled\""),
    ("arm_locally_streaming", "\"aarch64_pstate_sm_body\""),
    ("arm_streaming_compatible", "\"aarch64_pstate_sm_compatible\""),
    ("arm_new_za", "\"aarch64_new_za\""),
    ("arm_in_za", "\"aarch64_in_za\""),
    ("arm_out_za", "\"aarch64_out_za\""),
    ("arm_inout_za", "\"aarch64_inout_za\""),
    ("arm_preserves_za", "\"aarch64_preserves_za\""),
];

/// The strings and truth values that LLVM takes as strings, under the same name with dashes.
const SETTINGS: [&str; 12] = [
    "denormal_fp_math",
    "denormal_fp_math_f32",
    "fp_contract",
    "instrument_function_entry",
    "instrument_function_exit",
    "no_infs_fp_math",
    "no_nans_fp_math",
    "no_signed_zeros_fp_math",
    "prefer_vector_width",
    "reciprocal_estimates",
    "target_cpu",
    "tune_cpu",
];

/// What may follow `llvm.` in the attributes of a parameter, and means something to LLVM.
const PARAMETER_KEYWORDS: &str = "align alignstack allocalign allocptr byref byval dereferenceable \
    dereferenceable_or_null elementtype inalloca inreg nest noalias nocapture nofree nonnull noundef preallocated range \
    readnone readonly returned signext sret writeonly zeroext";

/// The sets of attributes that are written once, as `attributes #0 = { .. }`.
#[derive(Default)]
pub(super) struct Groups {
    numbers: FxHashMap<String, usize>,
    pub definitions: String,
}

impl Groups {
    /// What names the set; nothing if it is empty.
    pub fn reference(&mut self, attributes: &[String]) -> String {
        if attributes.is_empty() {
            return String::new();
        }
        let next = self.numbers.len();
        let number = self.numbers.entry(attributes.join(" ")).or_insert_with_key(|text| {
            self.definitions += &format!("attributes #{next} = {{ {text} }}\n");
            next
        });
        format!("#{number}")
    }
}

impl Exporter<'_> {
    /// The group of a function's or a call's own attributes.
    pub(super) fn function_attributes(&mut self, op: Op) -> Result<String> {
        let fields = self.fields(op);
        let mut all = passed_through(fields, "passthrough")?;
        all.extend(SWITCHES.iter().filter(|(name, _)| fields.is_set(name)).map(|(_, text)| text.to_string()));
        for name in SETTINGS {
            let truth = fields.attr(name).and_then(Attribute::as_bool).map(|truth| truth.to_string().into());
            if let Some(value) = fields.text(name).cloned().or(truth) {
                all.push(setting(name.replace('_', "-"), value));
            }
        }
        if let Some(effects) = fields.get::<MemoryEffectsAttr>("memory_effects") {
            let MemoryEffectsAttr { arg_mem, inaccessible_mem, errno_mem, other, target_mem0, target_mem1 } =
                *effects;
            all.push(memory([arg_mem, inaccessible_mem, errno_mem, other, target_mem0, target_mem1]));
        }
        if let Some(range) = fields.get::<VScaleRangeAttr>("vscale_range") {
            let [min, max] = [range.min_range, range.max_range].map(|end| end.as_i64(self.ir).unwrap_or(0));
            all.push(format!("vscale_range({min},{max})"));
        }
        if let Some(kind) = fields.read::<FramePointerKind>("frame_pointer") {
            all.push(setting("frame-pointer", kind.to_string()));
        }
        if let Some(target) = fields.get::<TargetFeaturesAttr>("target_features") {
            let features: Vec<_> = target.features.iter().map(Text::as_bytes).collect();
            all.push(setting("target-features", features.join(&b',')));
        }
        all.extend(fields.read::<UwTableKind>("uwtable_kind").and_then(unwind_tables));
        Ok(self.groups.reference(&all))
    }

    /// The attributes of the parameter or result at `index`, from the list of dictionaries in `field`.
    pub(super) fn parameter_attributes(&mut self, op: Op, field: &str, index: usize) -> Result<String> {
        let cx = self.ir;
        let dictionary =
            self.fields(op).list(field).get(index).and_then(|attr| attr.get::<DictionaryAttr>(cx));
        let mut all = Vec::new();
        for entry in dictionary.iter().flat_map(|dictionary| &dictionary.entries) {
            let name = entry.name.text(cx).as_str();
            // Inline assembly spells this one without the prefix.
            let Some(keyword) = name.strip_prefix("llvm.").or((name == "elementtype").then_some(name)) else {
                continue;
            };
            if !is_among(PARAMETER_KEYWORDS, keyword) {
                continue;
            }
            all.push(if let Some(ty) = entry.value.as_type(cx) {
                format!("{keyword}({})", self.ty(ty)?)
            } else if let Some(range) = entry.value.get::<ConstantRangeAttr>(cx) {
                let [lower, upper] = [&range.lower, &range.upper].map(|bound| bound.to_decimal(true));
                format!("range(i{} {lower}, {upper})", range.lower.width())
            } else {
                match (keyword, entry.value.as_i64(cx)) {
                    ("nocapture", _) => "captures(none)".into(),
                    (_, None) => keyword.into(),
                    // To LLVM, a count of 0 is no attribute at all.
                    (_, Some(0)) => continue,
                    ("align", Some(bytes)) => format!("align {bytes}"),
                    (_, Some(bytes)) => format!("{keyword}({})", bytes.cast_unsigned()),
                }
            });
        }
        Ok(words(all))
    }
}

pub(super) fn calling_convention(fields: Fields<'_>) -> String {
    match fields.read::<CConv>("CConv") {
        None | Some(CConv::C) => String::new(),
        Some(convention @ (CConv::Fast | CConv::Cold | CConv::Tail)) => convention.to_string(),
        // The other keywords aren't all LLVM's, but the numbers are.
        Some(convention) => format!("cc {}", convention.to_u64()),
    }
}

/// A list in which each attribute is `"name"` or `["name", "value"]`.
pub(super) fn passed_through(fields: Fields<'_>, field: &str) -> Result<Vec<String>> {
    let cx = fields.ir;
    let mut all = Vec::new();
    for &entry in fields.list(field) {
        let pair = entry.as_array(cx).unwrap_or_default().iter().map(|part| part.as_text(cx));
        match (entry.as_text(cx), &pair.collect::<Vec<_>>()[..]) {
            (Some(name), _) if is_among(KEYWORDS, name) => all.push(name.to_string()),
            (Some(name), _) => all.push(Quoted(name).to_string()),
            (None, [Some(name), Some(value)]) => all.extend(with_value(name, value)?),
            _ => bail!("has {entry} in '{field}', where LLVM takes a string or a pair of them"),
        }
    }
    Ok(all)
}

/// Where LLVM knows the attribute, its value is the number that LLVM packs its arguments into.
fn with_value(name: &Text, value: &Text) -> Result<Option<String>> {
    const ALLOCATION_KINDS: [&str; 6] = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];
    let number =
        || value.parse::<u64>().map_err(|_| odessa::error!("needs a number for '{name}', but has '{value}'"));
    let halves = |packed: u64| (packed >> 32, packed as u32);
    Ok(Some(match name.as_str() {
        "alignstack" => format!("alignstack={}", number()?),
        "allockind" => {
            let bits = number()?;
            let kinds = ALLOCATION_KINDS.into_iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            format!("allockind(\"{}\")", kinds.map(|(_, kind)| kind).collect::<Vec<_>>().join(","))
        }
        "allocsize" => match halves(number()?) {
            (size, u32::MAX) => format!("allocsize({size})"),
            (size, count) => format!("allocsize({size},{count})"),
        },
        "memory" => {
            let bits = number()?;
            memory(std::array::from_fn(|kind| {
                ModRefInfo::from_u64(bits >> (2 * kind) & 3).unwrap_or(ModRefInfo::ModRef)
            }))
        }
        "uwtable" => return Ok(UwTableKind::from_u64(number()?).and_then(unwind_tables)),
        "vscale_range" => {
            let (min, max) = halves(number()?);
            format!("vscale_range({min},{max})")
        }
        keyword if is_among(KEYWORDS, keyword) => {
            ensure!(value.is_empty(), "gives '{name}' the value '{value}', but in LLVM it takes none");
            keyword.into()
        }
        _ => setting(name, value),
    }))
}

fn memory([argument, inaccessible, errno, other, target0, target1]: [ModRefInfo; 6]) -> String {
    let kinds = [
        ("argmem", argument),
        ("inaccessiblemem", inaccessible),
        ("errnomem", errno),
        ("target_mem0", target0),
        ("target_mem1", target1),
    ];
    let exceptions = kinds.iter().filter(|(_, access)| *access != other);
    let exceptions: String = exceptions.map(|(kind, access)| format!(", {kind}: {access}")).collect();
    format!("memory({other}{exceptions})")
}

fn unwind_tables(kind: UwTableKind) -> Option<String> {
    (kind != UwTableKind::None).then(|| format!("uwtable({kind})"))
}

fn setting(name: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> String {
    format!("{}={}", Quoted(name), Quoted(value))
}

fn is_among(keywords: &str, word: &str) -> bool {
    keywords.split(' ').any(|keyword| keyword == word)
}
