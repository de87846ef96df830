//! Keeps a number on each op that grows along its block, so that "is A before B" is one comparison.
//!
//! An op that finds no gap spreads out the smallest run after it that is sparse enough, after Dietz and
//! Sleator: an insertion renumbers a logarithmic number of ops, amortised.

use super::{Ir, Op};

/// The gap at either end of a block. With fewer than 2^31 ops ever, appending alone never runs out.
const STRIDE: u64 = 1 << 31;
/// The number of a block's first op, which leaves as much room before it.
const FIRST: u64 = 1 << 62;

impl Ir {
    /// Numbers `op`, which has just been linked.
    #[inline]
    pub(super) fn assign_order(&mut self, op: Op) {
        let data = self.op_data(op);
        let order = |op: Option<Op>| op.map(|op| self.op_data(op).order);
        let free = match (order(data.prev), order(data.next)) {
            (None, None) => Some(FIRST),
            (Some(before), None) => before.checked_add(STRIDE),
            (None, Some(after)) => after.checked_sub(STRIDE),
            (Some(before), Some(after)) => (after - before > 1).then(|| before.midpoint(after)),
        };
        match free {
            Some(order) => self.op_mut(op).order = order,
            None => self.spread_from(op),
        }
    }

    /// Makes room at `op`. A run of `count` ops is sparse enough once it spans more than `count` squared numbers.
    #[cold]
    fn spread_from(&mut self, op: Op) {
        if let Some(base) = op.prev(self).map(|prev| self.op_data(prev).order) {
            let mut count = 1u64;
            let mut bound = op.next(self);
            while let Some(next) = bound {
                let room = self.op_data(next).order - base;
                if room > (count + 1) * (count + 1) {
                    return self.renumber(op, count, base, room / (count + 1));
                }
                count += 1;
                bound = next.next(self);
            }
            if base.checked_add(count * STRIDE).is_some() {
                return self.renumber(op, count, base, STRIDE);
            }
        }
        // The numbers have run out at an end of the block, so all of it starts afresh.
        if let Some(first) = op.block(self).and_then(|block| block.first_op(self)) {
            self.renumber(first, u64::MAX, FIRST, STRIDE);
        }
    }

    fn renumber(&mut self, first: Op, count: u64, base: u64, step: u64) {
        let mut next = Some(first);
        for place in 1..=count {
            let Some(op) = next else { break };
            let data = self.op_mut(op);
            data.order = base + place * step;
            next = data.next;
        }
    }
}
