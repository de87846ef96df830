//! Many short lists in one vector.
//!
//! A list is a [`Span`] of the vector, and belongs to one op or block, its owner. It starts with no spare room, since
//! nearly all lists keep their first length. One that outgrows its room moves to the end of the vector and gets twice
//! what it needs, as a `Vec` would. So lists that grow in turns take amortised constant time for each entry, and leave
//! behind no more than they hold.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A list in a [`Pool`].
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    #[inline]
    pub(super) fn new(start: usize, len: usize) -> Span {
        assert!(start + len < 1 << 31, "a pool holds fewer than 2^31 entries");
        Span { start: start as u32, len: len as u32 }
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// By the index of its owner, the room of each list that has, or once had, more than it needs.
#[derive(Clone, Default)]
pub(super) struct Capacities(FxHashMap<usize, usize>);

impl Capacities {
    /// Finds the list `old` a place for `len` entries in a vector of length `end`. Gives that place, and the length
    /// that the vector must then have.
    #[inline]
    pub(super) fn resize(&mut self, owner: usize, old: Span, len: usize, end: usize) -> (Span, usize) {
        let old = old.range();
        let in_place = Span::new(old.start, len);
        if len > old.len() && old.end == end {
            return (in_place, old.start + len);
        }
        let capacity = self.0.get(&owner).map_or(old.len(), |&known| known.max(old.len()));
        if len <= capacity {
            if len < old.len() {
                self.0.insert(owner, capacity);
            }
            return (in_place, end);
        }
        if capacity == 0 {
            return (Span::new(end, len), end + len);
        }
        self.0.insert(owner, 2 * len);
        (Span::new(end, len), end + 2 * len)
    }
}

#[derive(Clone)]
pub(super) struct Pool<T> {
    entries: Vec<T>,
    capacities: Capacities,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool { entries: Vec::new(), capacities: Capacities::default() }
    }
}

impl<T: Copy> Pool<T> {
    #[inline]
    pub(super) fn add(&mut self, items: &[T]) -> Span {
        let span = Span::new(self.entries.len(), items.len());
        // Most lists are empty, and a copy of nothing would still be a call.
        if !items.is_empty() {
            self.entries.extend_from_slice(items);
        }
        span
    }

    /// Adds all lists of `other`, which forget their spare room, and returns how far they have moved.
    pub(super) fn append(&mut self, other: &Pool<T>, map: impl Fn(T) -> T) -> usize {
        let added = Span::new(self.entries.len(), other.entries.len());
        self.entries.extend(other.entries.iter().copied().map(map));
        added.start as usize
    }

    /// Replaces the part `range` of the list of `owner`, which is at `span`, and returns where the list is then.
    pub(super) fn splice(&mut self, owner: usize, span: Span, range: Range<usize>, items: &[T]) -> Span {
        let old = span.range();
        let len = old.len() - range.len() + items.len();
        let (new, end) = self.capacities.resize(owner, span, len, self.entries.len());
        if let Some(&filler) = items.first() {
            self.entries.resize(end, filler);
        }
        let start = new.start as usize;
        if start != old.start {
            self.entries.copy_within(old.start..old.start + range.start, start);
        }
        self.entries.copy_within(old.start + range.end..old.end, start + range.start + items.len());
        self.entries[start + range.start..][..items.len()].copy_from_slice(items);
        new
    }
}

impl<T> std::ops::Index<Span> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, span: Span) -> &[T] {
        &self.entries[span.range()]
    }
}

impl<T> std::ops::IndexMut<Span> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, span: Span) -> &mut [T] {
        &mut self.entries[span.range()]
    }
}

#[cfg(test)]
mod tests {
    use super::{Pool, Span};

    #[test]
    fn lists_that_change_in_turns_keep_their_entries_in_linear_room() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut pool = Pool::default();
        let mut lists = vec![(Span::default(), Vec::new()); 3];
        for step in 0..6000 {
            let owner = step % lists.len();
            let (span, expected) = &mut lists[owner];
            let start = random.usize(..=expected.len());
            let range = start..expected.len().min(start + random.usize(..2));
            let items = vec![step; random.usize(..4)];
            *span = pool.splice(owner, *span, range.clone(), &items);
            expected.splice(range, items);
            assert!(lists.iter().all(|(span, expected)| pool[*span] == **expected));
        }
        let held: usize = lists.iter().map(|(_, list)| list.len()).sum();
        assert!(pool.entries.len() <= 5 * held, "{} slots for {held} entries", pool.entries.len());
    }

    #[test]
    fn an_emptied_list_keeps_its_room() {
        let mut pool = Pool::default();
        let mut spans = [pool.add(&[0; 10]), pool.add(&[1; 10])];
        for owner in [0, 1].repeat(50) {
            let emptied = pool.splice(owner, spans[owner], 0..10, &[]);
            spans[owner] = pool.splice(owner, emptied, 0..0, &[owner; 10]);
        }
        assert_eq!(pool.entries, [[0; 10], [1; 10]].concat());
    }
}
