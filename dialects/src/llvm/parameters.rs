//! Checks the attributes with this dialect's prefix on any function's arguments and results, and on any op.

use odessa::interfaces::{Function, VerifyAttribute};
use odessa::prelude::*;
use odessa::{AttrConstraint, IntegerAttr, NamedAttr, TypeAttr, TypeConstraint};

use super::{Llvm, PointerType, is_llvm_throughout};

/// What only an argument can be.
const ONLY_OF_ARGUMENTS: [&str; 15] = [
    "alignstack",
    "allocalign",
    "allocptr",
    "byref",
    "byval",
    "inalloca",
    "nest",
    "nocapture",
    "nofree",
    "preallocated",
    "readnone",
    "readonly",
    "returned",
    "sret",
    "writeonly",
];

impl VerifyAttribute for Llvm {
    fn verify_op_attribute(&self, _: Op, attr: NamedAttr, ir: &Ir) -> Result {
        if own_name(attr, ir) != "data_layout" {
            return Ok(());
        }
        let Some(layout) = attr.value.as_text(ir) else { bail!("needs a string as its 'llvm.data_layout'") };
        match layout.split('-').find(|part| !is_layout_part(part)) {
            Some(part) if !layout.is_empty() => bail!("has a data layout with the malformed part '{part}'"),
            _ => Ok(()),
        }
    }

    fn verify_argument_attribute(&self, function: Op, index: usize, attr: NamedAttr, ir: &Ir) -> Result {
        let ty = function.interface::<dyn Function>(ir).and_then(|it| it.inputs(ir).get(index).copied());
        ty.map_or(Ok(()), |ty| check_parameter(ir, ty, attr))
    }

    fn verify_result_attribute(&self, function: Op, index: usize, attr: NamedAttr, ir: &Ir) -> Result {
        ensure!(!ONLY_OF_ARGUMENTS.contains(&own_name(attr, ir)), "can't have '{}' on a result", attr.name);
        let ty = function.interface::<dyn Function>(ir).and_then(|it| it.outputs(ir).get(index).copied());
        ty.map_or(Ok(()), |ty| check_parameter(ir, ty, attr))
    }
}

fn own_name(attr: NamedAttr, cx: &Context) -> &str {
    attr.name.text(cx).strip_prefix("llvm.").unwrap_or_default()
}

fn check_parameter(cx: &Context, ty: Type, attr: NamedAttr) -> Result {
    match own_name(attr, cx) {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            check::<UnitAttr, PointerType>(cx, ty, attr)
        }
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => {
            check::<TypeAttr, PointerType>(cx, ty, attr)
        }
        "align" | "dereferenceable" | "dereferenceable_or_null" => {
            check::<IntegerAttr, PointerType>(cx, ty, attr)
        }
        "signext" | "zeroext" => check::<UnitAttr, AnyInteger>(cx, ty, attr),
        "alignstack" => check::<IntegerAttr, AnyType>(cx, ty, attr),
        "noundef" | "inreg" | "returned" => check::<UnitAttr, AnyType>(cx, ty, attr),
        _ => Ok(()),
    }
}

/// A type that LLVM doesn't have is yet to be lowered, and may become any.
fn check<A: AttrConstraint, T: TypeConstraint>(cx: &Context, ty: Type, attr: NamedAttr) -> Result {
    ensure!(A::accepts(cx, attr.value), "attribute '{}' must be {}", attr.name, A::describe());
    ensure!(
        T::accepts(cx, ty) || !is_llvm_throughout(cx, ty),
        "has '{}' on {ty}, but that is for {}",
        attr.name,
        T::describe()
    );
    Ok(())
}

/// Whether `part` has the form of what stands between the dashes of LLVM's data layout, as `p1:64:64` has.
fn is_layout_part(part: &str) -> bool {
    let (letters, numbers) =
        part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
    let has_numbers = |text: &str, counts: std::ops::RangeInclusive<usize>| {
        counts.contains(&text.split(':').count())
            && text.split(':').all(|number| number.parse::<u32>().is_ok())
    };
    // The first number of these may be left out.
    let after_first = numbers.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(':');
    match letters {
        "e" | "E" => numbers.is_empty(),
        "m" => matches!(numbers, ":e" | ":l" | ":m" | ":o" | ":x" | ":w" | ":a"),
        "S" | "P" | "A" | "G" | "Fi" | "Fn" => has_numbers(numbers, 1..=1),
        "i" | "f" | "v" => has_numbers(numbers, 2..=3),
        "n" => has_numbers(numbers, 1..=usize::MAX),
        "ni" => after_first.is_some_and(|rest| has_numbers(rest, 1..=usize::MAX)),
        "a" => after_first.is_some_and(|rest| has_numbers(rest, 1..=2)),
        "p" | "pu" | "pe" | "pue" | "peu" => {
            part.split_once(':').is_some_and(|(_, rest)| has_numbers(rest, 2..=4))
        }
        "s" => true,
        _ => false,
    }
}
