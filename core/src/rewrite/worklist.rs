//! A queue of ops in which none waits twice.

use std::collections::VecDeque;

use crate::ir::{Op, SideSet};

#[derive(Default)]
pub(crate) struct Worklist {
    queue: VecDeque<Op>,
    waiting: SideSet<Op>,
}

impl Worklist {
    pub(crate) fn push(&mut self, op: Op) {
        if self.waiting.insert(op) {
            self.queue.push_back(op);
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Op> {
        self.queue.pop_front().inspect(|&op| *self.waiting.entry(op) = None)
    }

    pub(crate) fn holds(&self, op: Op) -> bool {
        self.waiting.contains(op)
    }
}

impl Extend<Op> for Worklist {
    fn extend<I: IntoIterator<Item = Op>>(&mut self, ops: I) {
        ops.into_iter().for_each(|op| self.push(op));
    }
}
