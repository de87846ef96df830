//! Keeps a number on each op that grows along its block, so that "is A before B" is one comparison.
//!
//! An op that finds no gap spreads out the smallest run after it that is sparse enough, after Dietz and
//! Sleator: an insertion renumbers a logarithmic number of ops, amortised.

use super::{Ir, Op};

/// The gap at either end of a block. With fewer than 2^31 ops ever, appending alone never runs out.
const STRIDE: u64 = 1 << 31;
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

    #[cold]
    fn spread_from(&mut self, op: Op) {
        if let Some(base) = op.prev(self).map(|prev| self.op_data(prev).order) {
            let (mut count, mut bound) = (1u64, op.next(self));
            while let Some(next) = bound {
                let room = self.op_data(next).order - base;
                if room > (count + 1) * (count + 1) {
                    return self.renumber(op, count, base, room / (count + 1));
                }
                (count, bound) = (count + 1, next.next(self));
            }
            if base.checked_add(count * STRIDE).is_some() {
                return self.renumber(op, count, base, STRIDE);
            }
        }
        if let Some(first) = op.block(self).and_then(|block| block.first_op(self)) {
            self.renumber(first, u64::MAX, FIRST, STRIDE);
        }
    }

    fn renumber(&mut self, first: Op, count: u64, base: u64, step: u64) {
        let mut next = Some(first);
        for place in 1..=count {
            let Some(op) = next else { break };
            let data = self.op_mut(op);
            (data.order, next) = (base + place * step, data.next);
        }
    }
}
