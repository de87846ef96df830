//! Lowers func.
//!
//! A memref is passed as the scalars of its descriptor, and several results are returned as one struct. The
//! descriptor of an unranked memref lies on the stack, so it is returned by way of the heap.

use odessa::prelude::*;

use super::ConvertToLlvm;
use super::build::{assemble, copy_discardable_attrs, extract, pack, part_type};
use super::memref::{Unranked, scalar_positions};
use super::types::lowered_type;
use super::wrappers::add_c_interface;
use crate::{func, llvm};

/// The types in which a value of the type `ty` is passed.
fn passed_types(cx: &Context, ty: Type) -> Result<Vec<Type>> {
    let lowered = lowered_type(cx, ty)?;
    match scalar_positions(cx, ty) {
        Some(positions) => positions.iter().map(|position| part_type(cx, lowered, position)).collect(),
        None => Ok(vec![lowered]),
    }
}

/// The arguments that pass `values`, which have been lowered from `types`.
pub(super) fn spread(rw: &mut Rewriter, types: &[Type], values: &[Value]) -> Result<Vec<Value>> {
    let mut arguments = Vec::new();
    for (&ty, &value) in types.iter().zip(values) {
        let Some(positions) = scalar_positions(rw, ty) else {
            arguments.push(value);
            continue;
        };
        for position in positions {
            arguments.push(extract(rw, value, &position)?);
        }
    }
    Ok(arguments)
}

/// The opposite of [`spread`].
pub(super) fn gather(rw: &mut Rewriter, types: &[Type], arguments: &[Value]) -> Result<Vec<Value>> {
    let mut arguments = arguments.iter().copied();
    let mut values = Vec::new();
    for &ty in types {
        match scalar_positions(rw, ty) {
            Some(positions) => {
                values.push(assemble(rw, lowered_type(rw, ty)?, positions.into_iter().zip(&mut arguments))?)
            }
            None => values.extend(arguments.next()),
        }
    }
    Ok(values)
}

/// The one type, or none, in which `results` are returned.
pub(super) fn returned_type(cx: &Context, results: &[Type]) -> Result<Option<Type>> {
    let lowered = results.iter().map(|&ty| lowered_type(cx, ty)).collect::<Result<Vec<_>>>()?;
    if lowered.len() > 1 { llvm::StructType::of(cx, lowered).map(Some) } else { Ok(lowered.first().copied()) }
}

/// A call of the function `callee`, or without one of the first argument.
pub(super) fn call(
    rw: &mut Rewriter,
    callee: Option<Attribute>,
    arguments: Vec<Value>,
    result: Option<Type>,
) -> Result<llvm::CallOp> {
    let mut call = llvm::CallOp::build(arguments, Vec::<Vec<Value>>::new());
    if let Some(callee) = callee {
        call = call.callee_attr(callee);
    }
    if let Some(result) = result {
        call = call.result(result);
    }
    rw.create(call)
}

pub(super) fn leave(rw: &mut Rewriter, result: Option<Value>) -> Result {
    rw.create(OpState::new(llvm::ReturnOp::def()).operands(result)).map(drop)
}

/// Gives `new` the attributes that `old` has for its arguments, which are of the `types`, and for a single result. Those
/// of a memref say nothing of its scalars.
fn copy_argument_attrs(old: Op, new: Op, types: &[Type], ir: &mut Ir) -> Result {
    if let Some(lists) = old.attr(ir, "arg_attrs").and_then(|lists| lists.as_array(ir)) {
        let empty = Attribute::dictionary(ir, [])?;
        let spread =
            |(&list, &ty)| scalar_positions(ir, ty).map_or(vec![list], |parts| vec![empty; parts.len()]);
        let lists = Attribute::array(ir, lists.iter().zip(types).flat_map(spread));
        new.set_attr(ir, "arg_attrs", lists)?;
    }
    let for_one_result =
        old.attr(ir, "res_attrs").filter(|lists| lists.as_array(ir).is_some_and(|lists| lists.len() == 1));
    let others = ["sym_visibility", "no_inline"].map(|name| (name, old.attr(ir, name)));
    for (name, value) in [("res_attrs", for_one_result)].into_iter().chain(others) {
        if let Some(value) = value {
            new.set_attr(ir, name, value)?;
        }
    }
    copy_discardable_attrs(old, new, ir)
}

#[pattern(set = ConvertToLlvm)]
fn lower_function(op: func::FuncOp, rw: &mut Rewriter) -> Rewrite {
    if op.attr(rw, "llvm.bareptr").is_some() {
        return Err(op
            .error(rw, "can't be lowered with 'llvm.bareptr': memrefs are passed as descriptors")
            .into());
    }
    let signature = op.function_type(rw).get::<odessa::FunctionType>(rw).cloned().ok_or(NoMatch)?;
    let params =
        signature.inputs.iter().map(|&ty| passed_types(rw, ty)).collect::<Result<Vec<_>>>()?.concat();
    let result = returned_type(rw, &signature.results)?;
    let is_variadic = op.attr(rw, "func.varargs").and_then(Attribute::as_bool) == Some(true);
    let ty = llvm::FunctionType::of(rw, &params, result.as_slice(), is_variadic)?;
    let new = rw.create(llvm::FuncOp::build(op.sym_name(rw).clone(), ty))?;
    copy_argument_attrs(*op, *new, &signature.inputs, rw)?;
    new.remove_attr(rw, "func.varargs")?;

    let body = new.body(rw);
    op.body(rw).move_blocks_to(rw, body);
    for block in body.blocks(rw).collect::<Vec<_>>() {
        rw.convert_arguments(block)?;
    }
    if let Some(entry) = body.entry(rw).filter(|entry| entry.arguments(rw).len() != params.len()) {
        let receiver = body.add_block(rw, params);
        receiver.move_before(rw, entry);
        rw.set_insert_point(InsertPoint::End(receiver));
        let parts = receiver.arguments(rw).to_vec();
        let values = gather(rw, &signature.inputs, &parts)?;
        rw.inline_block(entry, InsertPoint::End(receiver), &values)?;
        rw.set_insert_point(InsertPoint::Before(*op));
    }
    if op.attr(rw, "llvm.emit_c_interface").is_some() {
        add_c_interface(rw, new, &signature)?;
    }
    rw.erase(*op)
}

#[pattern(set = ConvertToLlvm)]
fn lower_return(op: func::ReturnOp, rw: &mut Rewriter) -> Rewrite {
    let mut values = Vec::new();
    for value in op.operands(rw).to_vec() {
        let lowered = rw.converted(value)?;
        let is_unranked = value.ty(rw).is::<odessa::UnrankedMemRefType>(rw);
        values.push(if is_unranked { Unranked::open(rw, lowered)?.moved_to_heap(rw)? } else { lowered });
    }
    let result = match returned_type(rw, &rw.types_of(&values))? {
        Some(ty) if values.len() > 1 => Some(pack(rw, ty, &values)?),
        _ => values.first().copied(),
    };
    leave(rw, result)?;
    rw.erase(*op)
}

#[pattern(set = ConvertToLlvm)]
fn lower_call(op: func::CallOp, rw: &mut Rewriter) -> Rewrite {
    replace_call(*op, op.attr(rw, "callee"), rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_indirect_call(op: func::CallIndirectOp, rw: &mut Rewriter) -> Rewrite {
    replace_call(*op, None, rw)
}

fn replace_call(op: Op, callee: Option<Attribute>, rw: &mut Rewriter) -> Rewrite {
    let inputs = rw.types_of(op.operands(rw));
    let outputs = rw.types_of(op.results(rw));
    let operands = super::build::lowered(rw, op.operands(rw).to_vec())?;
    let arguments = spread(rw, &inputs, &operands)?;
    let new = call(rw, callee, arguments, returned_type(rw, &outputs)?)?;
    copy_argument_attrs(op, *new, &inputs[usize::from(callee.is_none())..], rw)?;
    let Some(returned) = new.result(rw) else { return rw.erase(op) };
    let mut results = Vec::new();
    for (position, ty) in (0..).zip(&outputs) {
        let result = if outputs.len() > 1 { extract(rw, returned, &[position])? } else { returned };
        let is_unranked = ty.is::<odessa::UnrankedMemRefType>(rw);
        results.push(if is_unranked { Unranked::open(rw, result)?.moved_to_stack(rw)? } else { result });
    }
    rw.replace(op, results)
}

#[pattern(set = ConvertToLlvm)]
fn lower_function_constant(op: func::ConstantOp, rw: &mut Rewriter) -> Rewrite {
    let pointer = llvm::PointerType::of(rw, 0);
    rw.replace_with_new(*op, llvm::AddressOfOp::build(op.value(rw).clone()).res(pointer))
}
