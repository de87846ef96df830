//! Converting the types of ops that only pass values on: functions, calls, returns and branches.
//!
//! They need no patterns, since their interfaces say which operands go to which results and block arguments.

use rustc_hash::FxHashSet;

use super::{Rewriter, TypeConverter};
use crate::interfaces::{Branch, Call, Function, RegionBranch, RegionTerminator};
use crate::ir::{Attribute, FunctionType, Ir, Op, Result, Type, Value};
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
    let Passed { operands, mut definitions } = Passed::of(op, rw);
    if let Some(call) = op.interface::<dyn Call>(rw) {
        let inputs = rw.types_of(call.arguments(rw));
        let outputs = rw.types_of(op.results(rw));
        expand_attr_lists(op, &inputs, &outputs, rw)?;
    }
    convert_operands(op, &operands, rw)?;
    // Several edges may lead to the same receivers.
    let mut seen = FxHashSet::default();
    definitions.retain(|&value| seen.insert(value));
    let owner = |value: &Value| (value.defining_op(rw), value.block(rw));
    let by_owner: Vec<&[Value]> = definitions.chunk_by(|a, b| owner(a) == owner(b)).collect();
    by_owner.into_iter().try_for_each(|values| rw.convert_definitions(values))?;
    let Some(function) = op.interface::<dyn Function>(rw) else { return Ok(()) };
    let inputs = function.inputs(rw).to_vec();
    let outputs = function.outputs(rw).to_vec();
    expand_attr_lists(op, &inputs, &outputs, rw)?;
    let inputs = expand_each(&inputs, rw)?.concat();
    let outputs = expand_each(&outputs, rw)?.concat();
    function.set_signature(rw, &inputs, &outputs)
}

fn expand_each(types: &[Type], rw: &Rewriter<'_>) -> Result<Vec<Vec<Type>>> {
    types.iter().map(|&ty| rw.expanded_type(ty)).collect()
}

fn convert_operands(op: Op, positions: &[usize], rw: &mut Rewriter<'_>) -> Result {
    let mut lists: Vec<Vec<Value>> = op.operands(rw).iter().map(|&value| vec![value]).collect();
    for &index in positions {
        let value = op.operands(rw)[index];
        lists[index] = rw.expanded(value)?;
    }
    let counts: Vec<usize> = lists.iter().map(Vec::len).collect();
    op.expand_operands(rw, &counts, &lists.concat())
}

/// Gives each value that an argument or a result becomes the attributes of that one.
fn expand_attr_lists(op: Op, inputs: &[Type], outputs: &[Type], rw: &mut Rewriter<'_>) -> Result {
    for (name, types) in [("arg_attrs", inputs), ("res_attrs", outputs)] {
        let Some(old) = op.attr(rw, name).and_then(|list| list.as_array(rw)) else { continue };
        if old.len() == types.len() {
            let parts = old.iter().zip(expand_each(types, rw)?);
            let new = Attribute::array(rw, parts.flat_map(|(&attrs, parts)| vec![attrs; parts.len()]));
            op.set_attr(rw, name, new)?;
        }
    }
    Ok(())
}
