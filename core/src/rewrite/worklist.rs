//! A queue of ops in which none waits twice.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::ir::Op;

#[derive(Default)]
pub(crate) struct Worklist {
    queue: VecDeque<Op>,
    // Not a table by index, which would cost the size of the whole IR for each function that a pass runs on.
    waiting: FxHashSet<Op>,
}

impl Worklist {
    pub(crate) fn push(&mut self, op: Op) {
        if self.waiting.insert(op) {
            self.queue.push_back(op);
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Op> {
        self.queue.pop_front().inspect(|op| _ = self.waiting.remove(op))
    }

    pub(crate) fn holds(&self, op: Op) -> bool {
        self.waiting.contains(&op)
    }
}

impl Extend<Op> for Worklist {
    fn extend<I: IntoIterator<Item = Op>>(&mut self, ops: I) {
        ops.into_iter().for_each(|op| self.push(op));
    }
}
