//! `llvm.emit_c_interface`: a twin of a function, `_mlir_ciface_…`, that is easy to call from C or to write in it.
//!
//! The twin takes a pointer to each descriptor. If the result is a struct, it writes that to a pointer that comes first.

use odessa::Text;
use odessa::prelude::*;

use super::build::{int, load, stack_memory, store};
use super::functions::{call, gather, leave, returned_type, spread};
use super::types::lowered_type;
use crate::llvm::{FuncOp, FunctionType, Linkage, PointerType, StructType};

/// Adds the twin of `function`, which was lowered from `signature`. The one of the two that has no body calls the other.
pub(super) fn add_c_interface(
    rw: &mut Rewriter,
    function: FuncOp,
    signature: &odessa::FunctionType,
) -> Result {
    ensure!(!function.signature(rw).var_arg, "can't have a C interface, since it is variadic");
    let pointer = PointerType::of(rw, 0);
    let result = returned_type(rw, &signature.results)?;
    let written_result = result.filter(|ty| ty.is::<StructType>(rw));
    let direct_result = result.filter(|_| written_result.is_none());
    let mut params = Vec::from_iter(written_result.map(|_| pointer));
    for &ty in &signature.inputs {
        params.push(if ty.is_memref(rw) { pointer } else { lowered_type(rw, ty)? });
    }
    let name = Text::from([b"_mlir_ciface_", function.sym_name(rw).as_bytes()].concat());
    let ty = FunctionType::of(rw, &params, direct_result.as_slice(), false)?;
    let twin = rw.create(FuncOp::build(name, ty))?;

    let point = rw.insert_point();
    let shape = Shape { inputs: &signature.inputs, written_result, direct_result };
    if function.body(rw).is_empty(rw) {
        function.set_linkage(rw, Linkage::Private)?;
        shape.call_twin(rw, function, twin)?;
    } else {
        shape.call_function(rw, twin, function)?;
    }
    rw.set_insert_point(point);
    Ok(())
}

struct Shape<'a> {
    inputs: &'a [Type],
    written_result: Option<Type>,
    direct_result: Option<Type>,
}

impl Shape<'_> {
    fn call_function(&self, rw: &mut Rewriter, twin: FuncOp, function: FuncOp) -> Result {
        let mut values = enter(rw, twin);
        let place = self.written_result.map(|_| values.remove(0));
        for (value, &ty) in values.iter_mut().zip(self.inputs) {
            if ty.is_memref(rw) {
                *value = load(rw, *value, lowered_type(rw, ty)?)?;
            }
        }
        let arguments = spread(rw, self.inputs, &values)?;
        let result = call_by_name(rw, function, arguments, self.written_result.or(self.direct_result))?;
        if let Some((result, place)) = result.zip(place) {
            store(rw, result, place)?;
        }
        leave(rw, result.filter(|_| place.is_none()))
    }

    fn call_twin(&self, rw: &mut Rewriter, function: FuncOp, twin: FuncOp) -> Result {
        let received = enter(rw, function);
        let one = int(rw, Type::I64, 1)?;
        let place = self.written_result.map(|ty| stack_memory(rw, ty, one)).transpose()?;
        let mut arguments = Vec::from_iter(place);
        for (value, ty) in gather(rw, self.inputs, &received)?.into_iter().zip(self.inputs) {
            if ty.is_memref(rw) {
                let descriptor = stack_memory(rw, value.ty(rw), one)?;
                store(rw, value, descriptor)?;
                arguments.push(descriptor);
            } else {
                arguments.push(value);
            }
        }
        let direct = call_by_name(rw, twin, arguments, self.direct_result)?;
        let written = place.zip(self.written_result).map(|(place, ty)| load(rw, place, ty)).transpose()?;
        leave(rw, direct.or(written))
    }
}

/// Starts the body of `function`, and gives its arguments.
fn enter(rw: &mut Rewriter, function: FuncOp) -> Vec<Value> {
    let params = function.signature(rw).params.clone();
    let entry = function.body(rw).add_block(rw, params);
    rw.set_insert_point(InsertPoint::End(entry));
    entry.arguments(rw).to_vec()
}

fn call_by_name(
    rw: &mut Rewriter,
    callee: FuncOp,
    arguments: Vec<Value>,
    result: Option<Type>,
) -> Result<Option<Value>> {
    let name = Attribute::symbol_ref(rw, callee.sym_name(rw).as_bytes());
    Ok(call(rw, Some(name), arguments, result)?.result(rw))
}
