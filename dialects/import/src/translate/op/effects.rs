//! What an op does to memory, and whether it may be speculated.
//!
//! To Odessa, an op that says anything of its effects has said all. So one whose effects are partly in C++ says nothing.

use super::Draft;
use crate::cpp;
use crate::rust::{self, Path, Todo};
use crate::tablegen::Record;
use crate::translate::markers::standard_name;

const INTERFACE: &str = "MemoryEffectOpInterface";

/// The traits that are dealt with here.
pub const TRAITS: [&str; 5] = [
    INTERFACE,
    "HasRecursiveMemoryEffects",
    "ConditionallySpeculatable",
    "AlwaysSpeculatableImplTrait",
    "RecursivelySpeculatableImplTrait",
];

/// Each effect's name in C++, which is also its `EffectKind`, and its option on a field.
const KINDS: [(&str, &str); 4] =
    [("Read", "reads"), ("Write", "writes"), ("Allocate", "allocates"), ("Free", "frees")];

struct Effect {
    kind: &'static str,
    option: &'static str,
    /// The expression for it, unless it is memory in general.
    resource: Option<String>,
}

fn is_on_memory(record: Record<'_>) -> bool {
    record.is("SideEffect") && record.text("interfaceTrait").starts_with(INTERFACE)
}

/// The effect, unless a dialect has made it up.
fn effect(record: Record<'_>) -> Option<Effect> {
    let name = cpp::unqualified(record.text("effect")).strip_prefix("MemoryEffects::")?;
    let (kind, option) = *KINDS.iter().find(|(kind, _)| *kind == name)?;
    let of = Path::odessa("interfaces::Resource");
    let resource = match cpp::unqualified(record.text("resource")) {
        "SideEffects::DefaultResource" => None,
        "SideEffects::AutomaticAllocationScopeResource" => Some(format!("{of}::STACK")),
        other => Some(format!("{of}({})", rust::string(cpp::last_segment(other)))),
    };
    Some(Effect { kind, option, resource })
}

pub fn add(draft: &mut Draft<'_>) {
    let has_regions = draft.of_role(super::Role::Region).next().is_some();
    let mut names = Vec::from_iter(speculation(draft, has_regions));
    names.extend(memory(draft, has_regions));
    if names == ["AlwaysSpeculatable", "NoMemoryEffect"] {
        names = vec!["Pure"];
    }
    for name in names {
        let module = if name == "MemoryEffects" { "interfaces" } else { "traits" };
        draft.add_trait(Path::odessa(&format!("{module}::{name}")).to_string());
    }
}

fn speculation(draft: &mut Draft<'_>, has_regions: bool) -> Option<&'static str> {
    let mut interfaces = draft.listed.iter().filter(|&&it| standard_name(it) == "ConditionallySpeculatable");
    let is_in_cpp =
        interfaces.any(|it| it.is("DeclareInterfaceMethods")) || draft.overrides("getSpeculatability");
    let is_recursive = draft.lists("RecursivelySpeculatableImplTrait");
    if !is_in_cpp && (is_recursive || draft.lists("AlwaysSpeculatableImplTrait")) {
        return Some(if is_recursive && has_regions {
            "RecursivelySpeculatable"
        } else {
            "AlwaysSpeculatable"
        });
    }
    if draft.lists("ConditionallySpeculatable") {
        draft.todo(
            Todo::Effects,
            "C++ tells when it may be speculated, so it never is; implement `ConditionallySpeculatable`.",
        );
    }
    None
}

/// Marks the fields, and gives the traits to list.
fn memory(draft: &mut Draft<'_>, has_regions: bool) -> Vec<&'static str> {
    let interfaces: Vec<Record> =
        draft.listed.iter().copied().filter(|&it| standard_name(it) == INTERFACE).collect();
    let mut records: Vec<(Option<usize>, Record)> =
        interfaces.iter().flat_map(|it| it.records("effects")).map(|it| (None, it)).collect();
    for (index, field) in draft.fields.iter().enumerate() {
        let value = field.role.is_value().then_some(index);
        records.extend(field.decorators.iter().filter(|&&it| is_on_memory(it)).map(|&it| (value, it)));
    }
    let effects: Option<Vec<_>> =
        records.iter().map(|&(value, record)| Some((value, effect(record)?))).collect();
    let is_in_ods =
        interfaces.iter().all(|it| it.is("SideEffectsTraitBase")) && !draft.overrides("getEffects");
    let Some(effects) = effects.filter(|_| is_in_ods) else {
        draft.todo(Todo::Effects, "its effects are in C++, so passes take it to have any; mark its fields, or implement `MemoryEffects`.");
        return Vec::new();
    };

    let is_recursive = draft.lists("HasRecursiveMemoryEffects");
    let mut names = Vec::from_iter((is_recursive && has_regions).then_some("RecursiveMemoryEffects"));
    if effects.is_empty() && names.is_empty() && (is_recursive || !interfaces.is_empty()) {
        names.push("NoMemoryEffect");
    }
    let mut of_op = Vec::new();
    for (value, Effect { kind, option, resource }) in effects {
        // A field takes each option once. Another such effect is said of the whole resource, which includes it.
        let is_taken = |options: &[String]| options.iter().any(|it| it.split(' ').next() == Some(option));
        match value.map(|index| &mut draft.fields[index].options).filter(|options| !is_taken(options)) {
            Some(options) => {
                options.push(resource.map_or(option.into(), |resource| format!("{option} = {resource}")))
            }
            None => {
                let [effect, kinds, resources] =
                    ["Effect", "EffectKind", "Resource"].map(|it| Path::odessa(&format!("interfaces::{it}")));
                of_op.push(format!(
                    "{effect}::new({kinds}::{kind}, {})",
                    resource.unwrap_or(format!("{resources}::MEMORY"))
                ));
            }
        }
    }
    if !of_op.is_empty() {
        let [interface, effect] = ["interfaces::MemoryEffects", "interfaces::Effect"].map(Path::odessa);
        let method = format!(
            "fn memory_effects(&self, _: &Ir) -> Vec<{effect}> {{\n    vec![{}]\n}}\n",
            of_op.join(", ")
        );
        draft.impls += &format!("\nimpl {interface} for {} {{\n{}}}\n", draft.name, rust::indent(&method));
        names.push("MemoryEffects");
    }
    names
}
