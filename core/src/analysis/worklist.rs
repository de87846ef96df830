//! A queue of ops in which none waits twice, and costly ones wait longest.
//!
//! A look at an op takes as long as the op is wide or, if it has regions, big. A change to any one operand, or within
//! it, asks for another look. If each of those were granted in turn, n changes would take n² steps. So an op comes
//! back only once all that are much cheaper have settled.

use std::collections::VecDeque;

use crate::ir::{Ir, Op, SideSet};

/// Ops with fewer operands, results and successors than this all count as cheap.
const NARROW: usize = 16;

#[derive(Default)]
pub(crate) struct Worklist {
    /// By the logarithm of their cost.
    queues: Vec<VecDeque<Op>>,
    waiting: SideSet<Op>,
}

impl Worklist {
    /// Queues `ops` for a first look, in their order.
    pub(crate) fn seed(&mut self, ops: impl IntoIterator<Item = Op>) {
        for op in ops {
            self.push_to(0, op);
        }
    }

    /// Queues `op` for another look.
    pub(crate) fn revisit(&mut self, op: Op, ir: &Ir) {
        let width = op.operands(ir).len() + op.results(ir).len() + op.successors(ir).len();
        let rank = (width / NARROW).checked_ilog2().map_or(0, |log| log as usize + 1);
        self.push_to(rank + usize::from(!op.regions(ir).is_empty()), op);
    }

    pub(crate) fn pop(&mut self) -> Option<Op> {
        let op = self.queues.iter_mut().find_map(VecDeque::pop_front)?;
        *self.waiting.entry(op) = None;
        Some(op)
    }

    pub(crate) fn holds(&self, op: Op) -> bool {
        self.waiting.contains(op)
    }

    fn push_to(&mut self, rank: usize, op: Op) {
        if self.waiting.insert(op) {
            if self.queues.len() <= rank {
                self.queues.resize_with(rank + 1, VecDeque::new);
            }
            self.queues[rank].push_back(op);
        }
    }
}
