//! What `--inline` asks of a dialect.

use crate::ir::{Block, Builtin, Context, Ir, Op, OpState, Region, Result, Type, Value};
use crate::traits::AutomaticAllocationScope;
use crate::{attach, interface};

/// A call that is about to be replaced by the body of its callee.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CallSite {
    /// The [`Call`](crate::interfaces::Call).
    pub call: Op,
    /// The [`Function`](crate::interfaces::Function) that holds it.
    pub caller: Op,
    /// The function that it calls.
    pub callee: Op,
    /// The caller's entry block, if stack memory from there can serve the call: every op between the two
    /// [shares the frame](Inliner::shares_frame).
    pub frame: Option<Block>,
    /// Whether the call may run more than once in one run of the caller.
    pub repeats: bool,
    /// Whether the caller may call itself, so that what its frame grows by counts many times.
    pub is_caller_recursive: bool,
}

/// A dialect that takes part in inlining. With an empty impl, its ops may be inlined anywhere.
///
/// A call is inlined only if it, the op around it, the callee and every op in that belong to such dialects. The callee
/// must be isolated from above, and each of its blocks must end in a branch or in an op that is
/// [`ReturnLike`](struct@crate::traits::ReturnLike) or [`NeverContinues`](struct@crate::traits::NeverContinues).
#[interface(on = Dialect)]
pub trait Inliner {
    /// Whether the call may be inlined. The dialects of the call and of the callee are asked.
    fn may_inline(&self, _site: &CallSite, _ir: &Ir) -> bool {
        true
    }

    /// Whether `op`, which is of this dialect and lies in the callee, may run in the caller.
    fn may_move(&self, _op: Op, _site: &CallSite, _ir: &Ir) -> bool {
        true
    }

    /// Whether the regions of `op`, which is of this dialect, may use stack memory of the function around it in place
    /// of their own. They may not if they can run on several threads.
    fn shares_frame(&self, op: Op, ir: &Ir) -> bool {
        !op.has::<AutomaticAllocationScope>(ir)
    }

    /// An op that goes to `block` with `values`. The callee's dialect is asked, and without one only callees of a
    /// single block are inlined.
    fn jump(&self, _cx: &Context, _block: Block, _values: &[Value]) -> Option<OpState<'static>> {
        None
    }

    /// An op that gives `value` as a `ty`, for a call whose types differ from its callee's. The call's dialect is
    /// asked, and without one such a call stays.
    fn cast(&self, _ir: &Ir, _value: Value, _ty: Type) -> Option<OpState<'static>> {
        None
    }

    /// Changes `body`, a detached copy of the callee's, before it takes the call's place. It still has its arguments
    /// and its returns. Read the body from here, since the callee may have given up its own.
    ///
    /// Each dialect of the call, the callee or an op in the body is asked once. It may copy an argument, move stack
    /// allocations to [`CallSite::frame`], free others before each return, or renew attributes that must be unique.
    fn adjust(&self, _body: Region, _site: &CallSite, _ir: &mut Ir) -> Result {
        Ok(())
    }
}

#[attach]
impl Inliner for Builtin {}
