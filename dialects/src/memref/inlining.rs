//! Stack memory in an inlined callee.
//!
//! A callee's stack memory is given back when it returns, and the caller's only when that does. So an `alloca` that
//! runs once in each call moves to the caller's entry block, where all trips of a loop share it. Any other keeps its
//! function from being inlined into a loop.

use odessa::inlining::{CallSite, Inliner};
use odessa::prelude::*;

use super::{AllocaOp, MemRef};

/// The most elements that a buffer may add to the frame of a recursive function.
const MAX_ELEMENTS_IN_RECURSION: u64 = 16;

impl Inliner for MemRef {
    fn may_move(&self, op: Op, site: &CallSite, ir: &Ir) -> bool {
        let Some(alloca) = op.cast::<AllocaOp>(ir) else { return true };
        let elements = alloca.memref(ir).ty(ir).element_count(ir);
        if site.is_caller_recursive && elements.is_none_or(|count| count > MAX_ELEMENTS_IN_RECURSION) {
            return false;
        }
        let is_in_entry = op.block(ir) == site.callee.regions(ir)[0].entry(ir);
        !site.repeats || site.frame.is_some() && is_in_entry && is_static_alloca(op, ir)
    }

    fn adjust(&self, body: Region, site: &CallSite, ir: &mut Ir) -> Result {
        let Some((entry, frame)) = body.entry(ir).zip(site.frame) else { return Ok(()) };
        let allocas: Vec<Op> = entry.ops(ir).filter(|&op| is_static_alloca(op, ir)).collect();
        for alloca in allocas.into_iter().rev() {
            alloca.move_to(ir, InsertPoint::Start(frame));
        }
        Ok(())
    }
}

fn is_static_alloca(op: Op, ir: &Ir) -> bool {
    op.is::<AllocaOp>(ir) && op.operands(ir).is_empty()
}
