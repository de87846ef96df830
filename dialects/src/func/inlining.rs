//! Which calls may be inlined, and what a return becomes.

use odessa::inlining::{CallSite, Inliner};
use odessa::prelude::*;

use super::{CallOp, Func, FuncOp};

impl Inliner for Func {
    fn may_inline(&self, site: &CallSite, ir: &Ir) -> bool {
        !site.call.cast::<CallOp>(ir).is_some_and(|call| call.no_inline(ir))
            && !site.callee.cast::<FuncOp>(ir).is_some_and(|callee| callee.no_inline(ir))
    }

    #[cfg(feature = "cf")]
    fn jump(&self, cx: &Context, block: Block, values: &[Value]) -> Option<OpState<'static>> {
        use crate::cf::{BranchOp, Cf};
        cx.knows(Cf::def()).then(|| BranchOp::build(block, values.to_vec()).into())
    }
}
