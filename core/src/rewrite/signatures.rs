//! Converting the types of ops that only pass values on: functions, calls, returns and branches.
//!
//! They need no patterns, since their interfaces say which operands go to which results and block arguments.

use super::{Rewriter, TypeConverter};
use crate::interfaces::{Branch, Call, Function, RegionBranch, RegionTerminator};
use crate::ir::{FunctionType, Ir, Op, Result, Type, Value};
use crate::traits::{ConstantLike, ReturnLike};

/// The values whose types an op does not care about.
#[derive(Default)]
struct Passed {
    /// Positions among its operands.
    operands: Vec<usize>,
    /// Results and block arguments.
    definitions: Vec<Value>,
}

impl Passed {
    fn of(op: Op, ir: &Ir) -> Passed {
        let mut passed = Passed::default();
        let all = op.operands(ir);
        let mut pass = |values: &[Value], receivers: &[Value]| {
            passed.operands.extend(values.iter().filter_map(|value| all.element_offset(value)));
            passed.definitions.extend(receivers);
        };
        let is_function_constant =
            || op.has::<ConstantLike>(ir) && op.result_types(ir).all(|ty| ty.is::<FunctionType>(ir));
        let returns =
            || op.has::<ReturnLike>(ir) && op.parent(ir).is_some_and(|parent| parent.has::<dyn Function>(ir));
        if op.has::<dyn Function>(ir) {
            op.blocks(ir).for_each(|block| pass(&[], block.arguments(ir)));
        } else if op.has::<dyn Call>(ir) || returns() || is_function_constant() {
            pass(all, op.results(ir));
        } else if let Some(branch) = op.interface::<dyn Branch>(ir) {
            for (index, values) in branch.all_successor_operands(ir).into_iter().enumerate() {
                pass(values, &op.successors(ir)[index].arguments(ir)[branch.produced_arguments(ir, index)..]);
            }
        } else {
            let holder = if op.has::<dyn RegionTerminator>(ir) { op.parent(ir) } else { Some(op) };
            let branch = holder.and_then(|holder| holder.interface::<dyn RegionBranch>(ir));
            // The holder converts all receivers, so that it is consistent whichever op comes first.
            let edges = branch.map(|branch| {
                if *branch == op { branch.edges(ir) } else { branch.edges_from(ir, op, |_| None) }
            });
            for edge in edges.unwrap_or_default() {
                pass(if edge.source == op { edge.values } else { &[] }, edge.receivers);
            }
        }
        passed
    }
}

/// Whether [`convert`] would change `op`.
pub(super) fn needs_conversion(op: Op, ir: &Ir, types: &TypeConverter<'_>) -> bool {
    let Passed { operands, definitions } = Passed::of(op, ir);
    let values = operands.into_iter().map(|index| op.operands(ir)[index]).chain(definitions);
    let signature = op
        .interface::<dyn Function>(ir)
        .map(|function| function.inputs(ir).iter().chain(function.outputs(ir)));
    values
        .map(|value| value.ty(ir))
        .chain(signature.into_iter().flatten().copied())
        .any(|ty| !types.is_legal(ir, ty))
}

/// Converts the types that `op` passes on, in place.
pub(super) fn convert(op: Op, rw: &mut Rewriter<'_>) -> Result {
    let Passed { operands, definitions } = Passed::of(op, rw);
    for index in operands {
        let converted = rw.converted(op.operands(rw)[index])?;
        op.set_operand(rw, index, converted);
    }
    definitions.into_iter().try_for_each(|value| rw.retype(value))?;
    let Some(function) = op.interface::<dyn Function>(rw) else { return Ok(()) };
    let convert = |types: &[Type]| types.iter().map(|&ty| rw.converted_type(ty)).collect::<Result<Vec<_>>>();
    let inputs = convert(function.inputs(rw))?;
    let outputs = convert(function.outputs(rw))?;
    function.set_signature(rw, &inputs, &outputs)
}
