//! Tells a rewrite driver which ops deserve another look.
//!
//! Every change to an op reports to the journal itself, so a pattern needs no listener and no wrapper around its
//! setters. Nothing is recorded unless a driver listens.

use super::pool::Span;
use super::storage::ARGUMENT;
use super::{Ir, Op};

impl Ir {
    /// Runs `work` with a journal of its own. A driver that was listening already learns what is left in that.
    pub(crate) fn with_journal<T>(&mut self, work: impl FnOnce(&mut Ir) -> T) -> T {
        let outer = self.journal.replace(Vec::new());
        let outcome = work(self);
        let mut inner = self.take_journal();
        self.journal = outer;
        if let Some(outer) = &mut self.journal {
            outer.append(&mut inner);
        }
        outcome
    }

    /// The ops that were created or changed, or that lost a user, since the last call. They may repeat, and may
    /// have been erased since.
    pub(crate) fn take_journal(&mut self) -> Vec<Op> {
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    pub(super) fn touch(&mut self, op: Op) {
        if let Some(journal) = &mut self.journal {
            journal.push(op);
        }
    }

    /// Records the ops that define `operands`, which are about to lose a use and so may be dead.
    #[inline]
    pub(super) fn touch_definitions(&mut self, operands: Span) {
        let Some(journal) = &mut self.journal else { return };
        for value in self.operands.targets(operands) {
            let source = self.values[value.index()].source;
            if source & ARGUMENT == 0 {
                journal.push(Op::at(source as usize, self.owner));
            }
        }
    }
}
