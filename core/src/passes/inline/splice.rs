//! Putting a body in the place of a call.
//!
//! The ops of its entry block go before the call. If it has further blocks, the call's block is split at the call, and
//! each return becomes a jump to the second half, whose arguments stand for the call's results.

use super::legality::inliner_of;
use crate::inlining::CallSite;
use crate::interfaces::Call;
use crate::ir::{Block, Builder, InsertPoint, Ir, Op, OpState, Region, Result, Value};
use crate::traits::ReturnLike;

pub(super) fn returns(body: Region, ir: &Ir) -> impl Iterator<Item = Op> {
    body.blocks(ir).filter_map(|block| block.last_op(ir)).filter(|last| last.has::<ReturnLike>(ir))
}

/// Whether it is one block that returns.
pub(super) fn is_straight(body: Region, ir: &Ir) -> bool {
    body.only_block(ir).is_some() && returns(body, ir).next().is_some()
}

/// Empties `body`, and erases the call.
pub(super) fn replace_call(site: &CallSite, body: Region, ir: &mut Ir) -> Result {
    let call = site.call;
    let (Some(entry), Some(head)) = (body.entry(ir), call.block(ir)) else {
        return Err(call.error(ir, "lost its callee's body or its own place while it was inlined"));
    };
    let passed = call.interface::<dyn Call>(ir).map_or(Vec::new(), |call| call.arguments(ir).to_vec());
    let parameters = entry.arguments(ir).to_vec();
    for (value, parameter) in cast_like(&passed, &parameters, call, call, ir)?.into_iter().zip(parameters) {
        parameter.replace_uses(ir, value);
    }
    let exits: Vec<Op> = returns(body, ir).collect();
    let results = if is_straight(body, ir) {
        let results = returned_values(exits[0], call, ir)?;
        exits[0].erase(ir)?;
        entry.move_ops_to(ir, InsertPoint::Before(call));
        results
    } else {
        let rest = call.split_block_before(ir);
        for result in call.results(ir).to_vec() {
            rest.add_argument(ir, result.ty(ir), call.location(ir));
        }
        for exit in exits {
            replace_by_jump(exit, rest, site, ir)?;
        }
        entry.move_ops_to(ir, InsertPoint::End(head));
        while let Some(block) = entry.next(ir) {
            block.move_before(ir, rest);
        }
        rest.arguments(ir).to_vec()
    };
    entry.erase(ir)?;
    body.erase_if_empty(ir);
    call.replace_with(ir, &results)
}

fn replace_by_jump(exit: Op, rest: Block, site: &CallSite, ir: &mut Ir) -> Result {
    let values = returned_values(exit, site.call, ir)?;
    let jump = inliner_of(site.callee, ir).and_then(|dialect| dialect.jump(ir, rest, &values));
    let jump =
        jump.ok_or_else(|| exit.error(ir, "can't become a jump, though its dialect said that it could"))?;
    create_before(exit, jump, ir)?;
    exit.erase(ir)
}

fn returned_values(exit: Op, call: Op, ir: &mut Ir) -> Result<Vec<Value>> {
    let values = exit.operands(ir).to_vec();
    let results = call.results(ir).to_vec();
    cast_like(&values, &results, exit, call, ir)
}

/// `values` in the types of `receivers`. Casts go before `user`, and are those of the dialect of `call`.
fn cast_like(values: &[Value], receivers: &[Value], user: Op, call: Op, ir: &mut Ir) -> Result<Vec<Value>> {
    let mut cast_values = values.to_vec();
    for (value, receiver) in cast_values.iter_mut().zip(receivers) {
        let ty = receiver.ty(ir);
        if value.ty(ir) == ty {
            continue;
        }
        let cast = inliner_of(call, ir).and_then(|dialect| dialect.cast(ir, *value, ty));
        let cast = cast.map(|cast| create_before(user, cast, ir)).transpose()?;
        let result = cast.and_then(|cast| cast.results(ir).first().copied());
        *value = result.ok_or_else(|| call.error(ir, crate::message!("has no cast to {ty}")))?;
    }
    Ok(cast_values)
}

fn create_before(op: Op, mut new: OpState<'_>, ir: &mut Ir) -> Result<Op> {
    new.set_location(op.location(ir));
    Builder::new(ir, InsertPoint::Before(op)).create(new)
}
