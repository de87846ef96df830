//! When work on ops is worth sharing among threads, and how it is cut into pieces.
//!
//! Ops are mostly numbered in the order of the text. So the distance between two handles estimates how many ops lie
//! between them, without a walk. A wrong estimate costs only time.

use super::{Ir, Op};
use crate::support::threads;
pub(crate) use crate::support::threads::share;

/// About how many ops make one piece of work: enough to outweigh handing it over.
const OPS_PER_PIECE: usize = 2048;
/// Fewer ops are left to one thread.
const MIN_SHARED_OPS: usize = 4 * OPS_PER_PIECE;
/// Copying an op's slot is some hundred times as fast as a pass is on an op.
const MAX_COPIED_PER_SHARED_OP: usize = 32;

/// A run of items of work: the first, and how many there are.
pub(crate) type Piece<I> = (I, usize);

impl Ir {
    pub(crate) fn may_share(&self) -> bool {
        self.uses_threads() && threads::count() > 1
    }

    /// Whether sharing out work on all within `op` might pay.
    pub(crate) fn is_large(&self, op: Op) -> bool {
        op.walk(self).nth(MIN_SHARED_OPS).is_some() && self.may_share()
    }

    /// The same for all within `ops`, which must also be a fair part of the `Ir`, since that is copied for them.
    pub(crate) fn are_large(&self, ops: &[Op]) -> bool {
        let least = MIN_SHARED_OPS.max(self.op_count() / MAX_COPIED_PER_SHARED_OP);
        self.may_share() && ops.iter().flat_map(|op| op.walk(self)).nth(least).is_some()
    }

    /// Whether sharing out the ops from `first` to `last` might pay.
    #[inline]
    pub(crate) fn is_worth_sharing(&self, first: Op, last: Op) -> bool {
        first.index().abs_diff(last.index()) >= MIN_SHARED_OPS && self.may_share()
    }
}

/// Cuts `items`, each with the op that it stands for if any, into pieces of about equal work.
pub(crate) fn cut<I>(ir: &Ir, items: impl Iterator<Item = (I, Option<Op>)>) -> Vec<Piece<I>> {
    let mut pieces: Vec<Piece<I>> = Vec::new();
    let mut weight = 0;
    let mut previous: Option<Op> = None;
    for (item, op) in items {
        match pieces.last_mut() {
            Some((_, count)) if weight < OPS_PER_PIECE => *count += 1,
            _ => {
                pieces.push((item, 1));
                weight = 0;
            }
        }
        let Some(op) = op else { continue };
        // An op is made after those inside it, so they lie between it and the op before.
        weight += match previous {
            Some(previous) if !op.regions(ir).is_empty() => op.index().abs_diff(previous.index()),
            _ => 1,
        };
        previous = Some(op);
    }
    pieces
}
