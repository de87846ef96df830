//! Canonicalisation of calls.

use odessa::prelude::*;

use super::{CallIndirectOp, CallOp, ConstantOp};

#[pattern]
fn call_of_a_known_function(op: CallIndirectOp, rw: &mut Rewriter) -> Rewrite {
    let callee: ConstantOp = rw.producer(op.callee(rw))?;
    let call =
        CallOp::build(callee.value(rw).clone(), op.callee_operands(rw).to_vec()).results(op.result_types(rw));
    let call = op.inherent_attrs(rw).fold(call, |call, (name, value)| call.attr(name, value));
    rw.replace_with_new(*op, call)
}
