//! Use lists: each operand or successor slot is linked to the others that name the same target.
//!
//! The slots of one op are a span, which grows as the lists of a pool do. A slot that lies in no op's span is in no
//! use list, and what it holds means nothing.

use smallvec::SmallVec;

use super::Op;
use super::pool::{Capacities, Span};
use crate::ir::side_table::Indexed;

/// The end of a list.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    user: Op,
    prev: u32,
    next: u32,
}

/// The targets lie apart from the links, so that an op's operands are a plain slice.
#[derive(Clone)]
pub(super) struct UseLists<T> {
    targets: Vec<T>,
    links: Vec<Link>,
    /// By target, its newest use.
    heads: Vec<u32>,
    capacities: Capacities,
}

impl<T> Default for UseLists<T> {
    fn default() -> Self {
        UseLists {
            targets: Vec::new(),
            links: Vec::new(),
            heads: Vec::new(),
            capacities: Capacities::default(),
        }
    }
}

impl<T: Indexed> UseLists<T> {
    /// Makes room for the next target.
    #[inline]
    pub(super) fn add_target(&mut self) {
        self.heads.push(NONE);
    }

    #[inline]
    pub(super) fn targets(&self, span: Span) -> &[T] {
        &self.targets[span.range()]
    }

    #[inline]
    pub(super) fn add(&mut self, user: Op, targets: &[T]) -> Span {
        let span = Span::new(self.targets.len(), targets.len());
        for &target in targets {
            self.targets.push(target);
            self.links.push(Link { user, prev: NONE, next: NONE });
            self.link(self.links.len() - 1);
        }
        span
    }

    /// Adds the slots of `other` and its targets but the first `skipped`, and returns how far the slots have moved.
    pub(super) fn append(
        &mut self,
        other: &Self,
        skipped: usize,
        target: impl Fn(T) -> T,
        user: impl Fn(Op) -> Op,
    ) -> usize {
        let start = Span::new(self.targets.len(), other.targets.len()).start;
        // The end of a list stays what it is.
        let slot = |slot: u32| slot.saturating_add(start);
        self.targets.extend(other.targets.iter().copied().map(target));
        self.links.extend(other.links.iter().map(|link| Link {
            user: user(link.user),
            prev: slot(link.prev),
            next: slot(link.next),
        }));
        self.heads.extend(other.heads[skipped..].iter().copied().map(slot));
        start as usize
    }

    pub(super) fn remove(&mut self, span: Span) {
        span.range().for_each(|slot| self.unlink(slot));
    }

    /// Gives `user` another list of targets, in the same slots if they suffice.
    pub(super) fn replace(&mut self, user: Op, span: Span, targets: &[T]) -> Span {
        self.remove(span);
        let (new, end) = self.capacities.resize(user.index(), span, targets.len(), self.targets.len());
        if let Some(&filler) = targets.first() {
            self.targets.resize(end, filler);
            self.links.resize(end, Link { user, prev: NONE, next: NONE });
        }
        for (slot, &target) in new.range().zip(targets) {
            self.targets[slot] = target;
            self.link(slot);
        }
        new
    }

    #[inline]
    pub(super) fn set(&mut self, slot: usize, target: T) {
        self.unlink(slot);
        self.targets[slot] = target;
        self.link(slot);
    }

    /// Makes the uses of `from` uses of `to`. Where both had theirs in the order of the slots, `to` still has.
    pub(super) fn merge(&mut self, from: T, to: T) {
        let mut slots: SmallVec<[usize; 8]> = self.uses(from).map(|(_, slot)| slot).collect();
        let Some(&oldest) = slots.last() else { return };
        slots.extend(self.uses(to).map(|(_, slot)| slot).take_while(|&slot| slot > oldest));
        slots.sort_unstable();
        for slot in slots {
            self.set(slot, to);
        }
    }

    /// Each user of `target`, newest first, with the slot that it uses.
    #[inline]
    pub(super) fn uses(&self, target: T) -> impl Iterator<Item = (Op, usize)> + Clone {
        let mut slot = self.heads[target.slot()];
        std::iter::from_fn(move || {
            let link = self.links.get(slot as usize)?;
            Some((link.user, std::mem::replace(&mut slot, link.next) as usize))
        })
    }

    #[inline]
    fn link(&mut self, slot: usize) {
        let next = std::mem::replace(&mut self.heads[self.targets[slot].slot()], slot as u32);
        self.links[slot].prev = NONE;
        self.links[slot].next = next;
        if let Some(after) = self.links.get_mut(next as usize) {
            after.prev = slot as u32;
        }
    }

    #[inline]
    fn unlink(&mut self, slot: usize) {
        let Link { prev, next, .. } = self.links[slot];
        match self.links.get_mut(prev as usize) {
            Some(before) => before.next = next,
            None => self.heads[self.targets[slot].slot()] = next,
        }
        if let Some(after) = self.links.get_mut(next as usize) {
            after.prev = prev;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Op, Span, UseLists};
    use crate::ir::Value;
    use crate::ir::handle::Owner;

    #[test]
    fn lists_that_grow_in_turns_take_linear_room() {
        let value = Value::at(0, Owner::ANY);
        let mut lists = UseLists::default();
        lists.add_target();
        let mut spans = [Span::default(); 2];
        for len in 1..=300 {
            for (user, span) in spans.iter_mut().enumerate() {
                *span = lists.replace(Op::at(user, Owner::ANY), *span, &vec![value; len]);
            }
        }
        assert_eq!(lists.uses(value).count(), 600);
        assert!(lists.links.len() <= 4 * 600, "{} slots", lists.links.len());
    }
}
