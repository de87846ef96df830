//! Functions.

use std::collections::HashSet;

use odessa::constraints::{ArrayAttr, DenseI32Array, FlatSymbolRef, SymbolName, TypeAttrOf};
use odessa::interfaces::{self, Function, Symbol};
use odessa::prelude::*;
use odessa::text::{RegionStyle, Signature};
use odessa::traits::{AutomaticAllocationScope, IsolatedFromAbove};
use odessa::{Analyses, SymbolRefAttr};

use super::symbols::check_comdat;
use crate::llvm::syntax::{optional_case, optional_clause, print_case_unless, print_clause};
use crate::llvm::{
    BlockTagOp, CConv, Dictionaries, FramePointerKind, FunctionType, LandingpadOp, Linkage, Llvm,
    MemoryEffectsAttr, ResumeOp, TargetFeaturesAttr, UnnamedAddr, UwTableKind, VScaleRangeAttr,
    VecTypeHintAttr, Visibility, is_llvm_throughout,
};

/// A function. Without a body it declares one that is defined elsewhere.
///
/// A field that has no description is LLVM's function attribute of that name.
///
/// ```mlir
/// llvm.func @printf(!llvm.ptr, ...) -> i32
/// llvm.func internal fastcc @same(%x: i32 {llvm.noundef}) -> i32 attributes {no_unwind} {
///   llvm.return %x : i32
/// }
/// ```
#[op(
    dialect = Llvm,
    name = "func",
    traits = [AutomaticAllocationScope, IsolatedFromAbove, Symbol, Function],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check,
    verify_regions = Self::check_body,
    verify_uses = Self::check_comdat
)]
pub struct FuncOp {
    sym_name: Attr<SymbolName>,
    /// Who in the IR may refer to it: `public`, `private` or `nested`.
    sym_visibility: Option<Attr<StringAttr>>,
    function_type: Attr<TypeAttrOf<FunctionType>>,
    arg_attrs: Option<Attr<Dictionaries>>,
    res_attrs: Option<Attr<Dictionaries>>,

    #[field(default = Linkage::External)]
    linkage: Attr<Linkage>,
    /// Whether no other shared library can replace it.
    dso_local: Attr<UnitAttr>,
    #[field(name = "visibility_", default = Visibility::Default)]
    visibility: Attr<Visibility>,
    unnamed_addr: Option<Attr<UnnamedAddr>>,
    /// The `llvm.comdat_selector` that it belongs to.
    comdat: Option<Attr<SymbolRefAttr>>,
    /// The section of the object file that it goes into.
    section: Option<Attr<StringAttr>>,
    /// In bytes.
    alignment: Option<Attr<I64Attr>>,

    #[field(name = "CConv", default = CConv::C)]
    cconv: Attr<CConv>,
    /// The function that decides where exceptions land in it.
    personality: Option<Attr<FlatSymbolRef>>,
    #[field(name = "garbageCollector")]
    garbage_collector: Option<Attr<StringAttr>>,
    frame_pointer: Option<Attr<FramePointerKind>>,
    uwtable_kind: Option<Attr<UwTableKind>>,
    instrument_function_entry: Option<Attr<StringAttr>>,
    instrument_function_exit: Option<Attr<StringAttr>>,
    /// LLVM's attributes that have no field: each a name, or a name and a value.
    passthrough: Option<Attr<ArrayAttr>>,

    memory_effects: Option<Attr<MemoryEffectsAttr>>,
    convergent: Attr<UnitAttr>,
    no_unwind: Attr<UnitAttr>,
    will_return: Attr<UnitAttr>,
    no_inline: Attr<UnitAttr>,
    always_inline: Attr<UnitAttr>,
    inline_hint: Attr<UnitAttr>,
    optimize_none: Attr<UnitAttr>,
    /// How often a profile saw it called.
    function_entry_count: Option<Attr<I64Attr>>,

    no_infs_fp_math: Option<Attr<BoolAttr>>,
    no_nans_fp_math: Option<Attr<BoolAttr>>,
    no_signed_zeros_fp_math: Option<Attr<BoolAttr>>,
    denormal_fp_math: Option<Attr<StringAttr>>,
    denormal_fp_math_f32: Option<Attr<StringAttr>>,
    fp_contract: Option<Attr<StringAttr>>,
    reciprocal_estimates: Option<Attr<StringAttr>>,

    target_cpu: Option<Attr<StringAttr>>,
    tune_cpu: Option<Attr<StringAttr>>,
    target_features: Option<Attr<TargetFeaturesAttr>>,
    prefer_vector_width: Option<Attr<StringAttr>>,
    vscale_range: Option<Attr<VScaleRangeAttr>>,

    arm_streaming: Attr<UnitAttr>,
    arm_locally_streaming: Attr<UnitAttr>,
    arm_streaming_compatible: Attr<UnitAttr>,
    arm_new_za: Attr<UnitAttr>,
    arm_in_za: Attr<UnitAttr>,
    arm_out_za: Attr<UnitAttr>,
    arm_inout_za: Attr<UnitAttr>,
    arm_preserves_za: Attr<UnitAttr>,

    vec_type_hint: Option<Attr<VecTypeHintAttr>>,
    work_group_size_hint: Option<Attr<DenseI32Array>>,
    reqd_work_group_size: Option<Attr<DenseI32Array>>,
    intel_reqd_sub_group_size: Option<Attr<I32Attr>>,

    body: Region,
}

impl Function for FuncOp {
    fn inputs<'a>(&self, ir: &'a Ir) -> &'a [Type] {
        &self.signature(ir).params
    }

    fn outputs<'a>(&self, ir: &'a Ir) -> &'a [Type] {
        self.signature(ir).results(ir)
    }

    fn signature_with(&self, cx: &Context, inputs: &[Type], outputs: &[Type]) -> Result<Type> {
        FunctionType::of(cx, inputs, outputs, false)
    }
}

impl Symbol for FuncOp {
    fn is_discardable(&self, ir: &Ir) -> bool {
        is_discardable(**self, self.linkage(ir), ir)
    }
}

/// Whether nothing outside the IR can refer to `symbol`.
pub(super) fn is_discardable(symbol: Op, linkage: Linkage, ir: &Ir) -> bool {
    matches!(linkage, Linkage::Internal | Linkage::Private)
        || symbol.symbol_visibility(ir) != interfaces::Visibility::Public
}

/// What the syntax spells out.
const SPELLED: [&str; 10] = [
    "sym_name",
    "function_type",
    "arg_attrs",
    "res_attrs",
    "linkage",
    "CConv",
    "visibility_",
    "comdat",
    "unnamed_addr",
    "vscale_range",
];

impl FuncOp {
    /// What it takes and returns.
    pub fn signature(self, ir: &Ir) -> &FunctionType {
        self.function_type(ir).get(ir).expect("the field's constraint allows no other type")
    }

    fn check(self, ir: &Ir) -> Result {
        let linkage = self.linkage(ir);
        ensure!(linkage != Linkage::Common, "can't be 'common'");
        if self.body(ir).is_empty(ir) {
            ensure!(
                matches!(linkage, Linkage::External | Linkage::ExternWeak),
                "has no body, so it can't be '{linkage}'"
            );
            return Ok(());
        }
        ensure!(
            !(self.no_inline(ir) && self.always_inline(ir)),
            "can't be both 'no_inline' and 'always_inline'"
        );
        ensure!(
            self.no_inline(ir) || !self.optimize_none(ir),
            "is 'optimize_none', so it must be 'no_inline'"
        );
        Ok(())
    }

    fn check_body(self, ir: &Ir) -> Result {
        let mut exception = None;
        let mut tags = HashSet::new();
        for op in self.body(ir).walk(ir) {
            let thrown = op
                .cast::<LandingpadOp>(ir)
                .map(|pad| pad.res(ir))
                .or_else(|| Some(op.cast::<ResumeOp>(ir)?.value(ir)));
            if let Some(ty) = thrown.map(|value| value.ty(ir)) {
                let first = *exception.get_or_insert(ty);
                ensure!(ty == first, "has exceptions of two types, {first} and {ty}");
            } else if op.cast::<BlockTagOp>(ir).is_some_and(|tag| !tags.insert(tag.tag_attr(ir))) {
                return Err(op.error(ir, "repeats a tag of its function"));
            }
        }
        if self.body(ir).is_empty(ir) { Ok(()) } else { check_types(ir, self.inputs(ir)) }
    }

    fn check_comdat(self, ir: &Ir, analyses: &mut Analyses) -> Result {
        check_comdat(*self, self.comdat(ir), ir, analyses)
    }

    fn parse(p: &mut OpParser<'_>) -> Result<FuncOpBuilder<'static>> {
        let cx = p.context();
        let linkage = optional_case(p).unwrap_or(Linkage::External);
        let visibility = optional_case(p).unwrap_or(Visibility::Default);
        let unnamed_addr = optional_case(p).unwrap_or(UnnamedAddr::None);
        let cconv = optional_case(p).unwrap_or(CConv::C);
        let name = p.symbol_name()?;
        let signature = Signature::parse(p, true)?;
        check_types(cx, &signature.inputs)?;
        check_types(cx, &signature.outputs)?;
        let ty = FunctionType::of(cx, &signature.inputs, &signature.outputs, signature.is_variadic)?;
        let vscale_range = optional_clause(p, "vscale_range", parse_vscale_range)?;
        let comdat = optional_clause(p, "comdat", |p| p.attribute())?;
        p.op_attrs_with_keyword()?;
        let body = if p.peek("{") { p.region(&signature.arguments)? } else { Region::new(p.ir()) };
        Ok(FuncOp::build(name, ty)
            .linkage(linkage)
            .visibility(visibility)
            .unnamed_addr(unnamed_addr)
            .cconv(cconv)
            .arg_attrs_attr(signature.arg_attrs)
            .res_attrs_attr(signature.res_attrs)
            .vscale_range_attr(vscale_range)
            .comdat_attr(comdat)
            .body(body))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        let signature = self.signature(ir);
        // The syntax takes only LLVM's types, though a declaration may have any.
        if check_types(ir, &signature.params).and(check_types(ir, signature.results(ir))).is_err() {
            return p.fall_back_to_generic();
        }
        print_case_unless(p, self.linkage(ir), Linkage::External);
        print_case_unless(p, self.visibility(ir), Visibility::Default);
        print_case_unless(p, self.unnamed_addr(ir).unwrap_or(UnnamedAddr::None), UnnamedAddr::None);
        print_case_unless(p, self.cconv(ir), CConv::C);
        p.write(" ");
        p.symbol_name(self.sym_name(ir));
        Signature::print(p, *self, signature.var_arg);
        if let Some(range) = self.vscale_range(ir) {
            p.write(" vscale_range(");
            p.list([range.min_range, range.max_range], |p, bound| p.int(&bound.value(ir).value, true));
            p.write(")");
        }
        print_clause(p, "comdat", self.comdat_attr(ir));
        p.op_attrs_with_keyword(&SPELLED);
        if !self.body(ir).is_empty(ir) {
            p.write(" ");
            p.region(self.body(ir), RegionStyle::UNLABELLED);
        }
    }
}

fn parse_vscale_range(p: &mut OpParser<'_>) -> Result<Attribute> {
    let cx = p.context();
    let min_range = Attr::cast(cx, Attribute::int(cx, Type::I32, p.integer()?))?;
    p.expect(",")?;
    let max_range = Attr::cast(cx, Attribute::int(cx, Type::I32, p.integer()?))?;
    Attribute::new(cx, VScaleRangeAttr { min_range, max_range })
}

fn check_types(cx: &Context, types: &[Type]) -> Result {
    match types.iter().find(|&&ty| !is_llvm_throughout(cx, ty)) {
        Some(ty) => bail!("has {ty} in its signature, which is not an LLVM type"),
        None => Ok(()),
    }
}
