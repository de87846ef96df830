//! Functions and constants from outside the function that is being lowered.
//!
//! Each is declared just where it is needed, so that no pattern has to search the module. `finish` moves them there.

use std::hash::BuildHasher;

use odessa::Text;
use odessa::prelude::*;

use super::types::array_of;
use crate::llvm::{AddressOfOp, CallOp, FuncOp, FunctionType, GlobalOp, Linkage, PointerType};

/// Calls the function `name`, whose `signature` is an [`llvm::FunctionType`](FunctionType), and declares it unless the
/// module has it. It is for the patterns of [`ConvertToLlvm`](super::ConvertToLlvm).
pub fn call_external(
    rw: &mut Rewriter,
    name: &str,
    signature: Type,
    arguments: &[Value],
) -> Result<Option<Value>> {
    let Some(function) = signature.get::<FunctionType>(rw) else {
        bail!("needs an `!llvm.func<…>` to call '{name}', but has {signature}")
    };
    let mut call = CallOp::build(arguments.to_vec(), Vec::<Vec<Value>>::new()).callee(name);
    if let &[result] = function.results(rw) {
        call = call.result(result);
    }
    rw.create(FuncOp::build(name, signature))?;
    Ok(rw.create(call)?.result(rw))
}

/// Calls C's `printf` with `format` and `arguments`, of which a float must be an `f64`, as in C. It is for the patterns of
/// [`ConvertToLlvm`](super::ConvertToLlvm).
pub fn printf(rw: &mut Rewriter, format: impl AsRef<[u8]>, arguments: &[Value]) -> Result {
    let signature = FunctionType::of(rw, &[PointerType::of(rw, 0)], &[Type::I32], true)?;
    let format = c_string(rw, format)?;
    call_external(rw, "printf", signature, &[&[format], arguments].concat()).map(drop)
}

/// A pointer to `text` and a zero byte. It is for the patterns of [`ConvertToLlvm`](super::ConvertToLlvm).
pub fn c_string(rw: &mut Rewriter, text: impl AsRef<[u8]>) -> Result<Value> {
    let bytes = [text.as_ref(), b"\0"].concat();
    let name = format!("__string_{:016x}", rustc_hash::FxBuildHasher.hash_one(&bytes));
    let ty = array_of(rw, &[(bytes.len() as i64).into()], Type::I8)?;
    constant_global(rw, &name, ty, Attribute::string(rw, Text::from(bytes)))
}

/// A pointer to a constant that only this module sees.
pub(super) fn constant_global(rw: &mut Rewriter, name: &str, ty: Type, value: Attribute) -> Result<Value> {
    rw.create(GlobalOp::build(name, ty, Linkage::Private).constant(true).value(value))?;
    rw.value(AddressOfOp::build(name).res(PointerType::of(rw, 0)))
}

/// Calls a function of the C library that gives a `result`.
pub(super) fn call_c(rw: &mut Rewriter, name: &str, arguments: &[Value], result: Type) -> Result<Value> {
    let signature = FunctionType::of(rw, &rw.types_of(arguments), &[result], false)?;
    call_external(rw, name, signature, arguments)?.ok_or_else(|| odessa::error!("needs a result of '{name}'"))
}

/// Calls a function of the C library that gives nothing.
pub(super) fn run_c(rw: &mut Rewriter, name: &str, arguments: &[Value]) -> Result {
    let signature = FunctionType::of(rw, &rw.types_of(arguments), &[], false)?;
    call_external(rw, name, signature, arguments).map(drop)
}

pub(super) fn malloc(rw: &mut Rewriter, bytes: Value) -> Result<Value> {
    call_c(rw, "malloc", &[bytes], PointerType::of(rw, 0))
}
