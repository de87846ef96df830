//! Checks the tables that ops carry.

use odessa::interfaces::VerifyAttribute;
use odessa::prelude::*;
use odessa::{AttrConstraint, DenseElementsAttr, IntegerAttr, NamedAttr, Scalar};

use super::{DataLayoutSpecAttr, Dlti, MapAttr, TargetSystemSpecAttr};

/// The properties that a layout may name with this dialect's prefix, besides `dlti.endianness`.
const PROPERTIES: [&str; 8] = [
    "alloca_memory_space",
    "default_memory_space",
    "function_pointer_alignment",
    "global_memory_space",
    "legal_int_widths",
    "mangling_mode",
    "program_memory_space",
    "stack_alignment",
];

impl VerifyAttribute for Dlti {
    fn verify_op_attribute(&self, op: Op, attr: NamedAttr, ir: &Ir) -> Result {
        match attr.name.text(ir).as_str() {
            "dlti.dl_spec" => check_kind::<DataLayoutSpecAttr>(attr, ir)?,
            "dlti.target_system_spec" => check_kind::<TargetSystemSpecAttr>(attr, ir)?,
            "dlti.map" => check_kind::<MapAttr>(attr, ir)?,
            name => bail!("has the attribute '{name}', which 'dlti' doesn't define"),
        }
        match attr.value.get::<DataLayoutSpecAttr>(ir) {
            Some(spec) if op.cast::<ModuleOp>(ir).is_some() => check_layout(spec, ir),
            _ => Ok(()),
        }
    }
}

fn check_kind<C: AttrConstraint>(attr: NamedAttr, cx: &Context) -> Result {
    ensure!(C::accepts(cx, attr.value), "attribute '{}' must be {}", attr.name, C::describe());
    Ok(())
}

fn check_layout(spec: &DataLayoutSpecAttr, cx: &Context) -> Result {
    for entry in &spec.entries {
        let entry = entry.value(cx);
        if let Some(ty) = entry.key.as_type(cx) {
            check_type(ty, entry.value, cx)?;
        } else if let Some(name) = entry.key.as_text(cx).and_then(|name| name.strip_prefix("dlti.")) {
            check_property(name, entry.value, cx)?;
        }
    }
    Ok(())
}

fn check_property(name: &str, value: Attribute, cx: &Context) -> Result {
    if name == "endianness" {
        let is_known = value.as_text(cx).is_some_and(|order| matches!(order.as_str(), "big" | "little"));
        ensure!(is_known, "has the byte order {value}, which must be \"big\" or \"little\"");
    } else {
        ensure!(PROPERTIES.contains(&name), "has a layout with the unknown property 'dlti.{name}'");
    }
    Ok(())
}

/// What is said of another dialect's type is left to that dialect.
fn check_type(ty: Type, value: Attribute, cx: &Context) -> Result {
    if ty == Type::INDEX {
        ensure!(value.is::<IntegerAttr>(cx), "has a layout in which 'index' needs a width, but has {value}");
    } else if ty.bit_width(cx).is_some() {
        match layout_numbers(value, cx).as_deref() {
            Some([_]) => {}
            Some([required, preferred]) => {
                ensure!(
                    preferred >= required,
                    "has a layout in which {ty} prefers less alignment than it needs"
                )
            }
            _ => bail!("has a layout in which {ty} needs one or two dense 'i64's, but has {value}"),
        }
    } else {
        let is_unregistered = ty.is::<odessa::OpaqueType>(cx);
        ensure!(!ty.is_builtin(cx) || is_unregistered, "has a layout for {ty}, which can't be given one");
    }
    Ok(())
}

/// The numbers of an entry for a type, if they are dense `i64`s, and few.
pub(crate) fn layout_numbers(value: Attribute, cx: &Context) -> Option<Vec<u64>> {
    const MAX_NUMBERS: u64 = 4;
    let dense = value.get::<DenseElementsAttr>(cx)?;
    let count = dense.ty.element_count(cx).filter(|&count| count <= MAX_NUMBERS)?;
    let number = |index| match dense.scalar(cx, index)? {
        Scalar::Int(number) if dense.ty.element_type(cx) == Some(Type::I64) => number.to_u64(),
        _ => None,
    };
    (0..count).map(number).collect()
}
