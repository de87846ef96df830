//! Traits that tie together the types of all operands, or of all operands and results.

use crate::ir::{Ir, Op, RankedTensorType, Result, Type};
use crate::{bail, ensure, op_trait};

/// All operands and results have one type, but for dimensions that only some of them know.
#[op_trait(verify = same_operands_and_result_type, same_type = all)]
pub struct SameOperandsAndResultType;

/// All operands have exactly one type.
#[op_trait(verify = same_type_operands, same_type = operands)]
pub struct SameTypeOperands;

/// All operands have compatible shapes.
#[op_trait(verify = same_operands_shape)]
pub struct SameOperandsShape;

/// All operands and results have compatible shapes.
#[op_trait(verify = same_operands_and_result_shape)]
pub struct SameOperandsAndResultShape;

/// All operands have one element type.
#[op_trait(verify = same_operands_element_type)]
pub struct SameOperandsElementType;

/// All operands and results have one element type.
#[op_trait(verify = same_operands_and_result_element_type)]
pub struct SameOperandsAndResultElementType;

/// All operands and results that have a rank have the same.
#[op_trait(verify = same_operands_and_result_rank)]
pub struct SameOperandsAndResultRank;

const OPERANDS: &str = "operands";
const ALL: &str = "operands and results";

fn all_types(op: Op, ir: &Ir) -> impl Iterator<Item = Type> + Clone {
    op.result_types(ir).chain(op.operand_types(ir))
}

/// Holds each of `types` against the first.
#[inline]
fn all_like_first(
    mut types: impl Iterator<Item = Type>,
    what: &str,
    whose: &str,
    alike: impl Fn(Type, Type) -> bool,
) -> Result {
    let Some(first) = types.next() else { return Ok(()) };
    match types.find(|&ty| ty != first && !alike(first, ty)) {
        Some(other) => bail!("requires the same {what} for all {whose}, but got {first} and {other}"),
        None => Ok(()),
    }
}

fn at_least_one_of_each(op: Op, ir: &Ir) -> Result {
    ensure!(!op.operands(ir).is_empty() && !op.results(ir).is_empty(), "requires an operand and a result");
    Ok(())
}

fn same_element_type(ir: &Ir) -> impl Fn(Type, Type) -> bool {
    |a, b| a.element_type_or_self(ir) == b.element_type_or_self(ir) || a.hides_shape(ir) || b.hides_shape(ir)
}

fn compatible_shapes(types: impl Iterator<Item = Type> + Clone, whose: &str, ir: &Ir) -> Result {
    ensure!(
        Type::all_have_compatible_shapes(ir, types.clone()) || types.clone().any(|ty| ty.hides_shape(ir)),
        "requires the same shape for all {whose}, but got {}",
        types.collect::<Vec<_>>()
    );
    Ok(())
}

fn same_operands_and_result_type(op: Op, ir: &Ir) -> Result {
    at_least_one_of_each(op, ir)?;
    let first = op.results(ir)[0].ty(ir);
    if op.operand_types(ir).all(|ty| ty == first) && op.result_types(ir).all(|ty| ty == first) {
        return Ok(());
    }
    let encoding = |ty: Type| ty.get::<RankedTensorType>(ir).map(|tensor| tensor.encoding);
    all_like_first(all_types(op, ir), "type", ALL, |first, other| {
        first.element_type_or_self(ir) == other.element_type_or_self(ir)
            && first.has_compatible_shape(ir, other)
            && encoding(first).flatten().zip(encoding(other)).is_none_or(|(wanted, own)| own == Some(wanted))
    })
}

fn same_type_operands(op: Op, ir: &Ir) -> Result {
    all_like_first(op.operand_types(ir), "type", OPERANDS, |_, _| false)
}

fn same_operands_shape(op: Op, ir: &Ir) -> Result {
    compatible_shapes(op.operand_types(ir), OPERANDS, ir)
}

fn same_operands_and_result_shape(op: Op, ir: &Ir) -> Result {
    at_least_one_of_each(op, ir)?;
    compatible_shapes(op.operand_types(ir).chain(op.result_types(ir)), ALL, ir)
}

fn same_operands_element_type(op: Op, ir: &Ir) -> Result {
    all_like_first(op.operand_types(ir), "element type", OPERANDS, same_element_type(ir))
}

fn same_operands_and_result_element_type(op: Op, ir: &Ir) -> Result {
    at_least_one_of_each(op, ir)?;
    all_like_first(all_types(op, ir), "element type", ALL, same_element_type(ir))
}

fn same_operands_and_result_rank(op: Op, ir: &Ir) -> Result {
    let ranked = all_types(op, ir).filter(|ty| ty.rank(ir).is_some());
    all_like_first(ranked, "rank", ALL, |a, b| a.rank(ir) == b.rank(ir))
}
