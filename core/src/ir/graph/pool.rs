//! Many short lists in one vector.

use std::ops::Range;

/// A list in a [`Pool`].
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    #[inline]
    pub(super) fn new(start: usize, len: usize) -> Span {
        assert!(start + len < u32::MAX as usize, "a pool holds fewer than 2^32 entries");
        Span { start: start as u32, len: len as u32 }
    }

    #[inline]
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Appends what `map` makes of each of `items`. It compiles to far less than `extend` does.
#[inline]
pub(super) fn push_each<T>(all: &mut Vec<T>, items: &[T], map: impl Fn(&T) -> T) {
    for item in items {
        all.push(map(item));
    }
}

#[derive(Clone)]
pub(super) struct Pool<T>(Vec<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(Vec::new())
    }
}

impl<T: Copy> Pool<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add(&mut self, items: &[T]) -> Span {
        let span = Span::new(self.0.len(), items.len());
        // Most lists have no entry or one, which is not worth a call of `memcpy`.
        items.iter().for_each(|&item| self.0.push(item));
        span
    }

    /// Adds all lists of `other`, and returns how far they have moved.
    pub(super) fn append(&mut self, other: &Pool<T>, map: impl Fn(T) -> T) -> usize {
        let start = Span::new(self.0.len(), other.0.len()).start;
        push_each(&mut self.0, &other.0, |&item| map(item));
        start as usize
    }

    /// Replaces the part `range` of a list. A list that grows moves to the end, where it grows in place.
    pub(super) fn splice(&mut self, span: Span, range: Range<usize>, items: &[T]) -> Span {
        let (old, len) = (span.range(), span.len as usize - range.len() + items.len());
        if len <= old.len() {
            self.0.copy_within(old.start + range.end..old.end, old.start + range.start + items.len());
            self.0[old.start + range.start..][..items.len()].copy_from_slice(items);
            return Span::new(old.start, len);
        }
        if old.end != self.0.len() {
            self.0.extend_from_within(old.clone());
        }
        let start = self.0.len() - old.len();
        if range.start == old.len() {
            self.add(items);
        } else {
            self.0.splice(start + range.start..start + range.end, items.iter().copied());
        }
        Span::new(start, len)
    }
}

impl<T> std::ops::Index<Span> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, span: Span) -> &[T] {
        &self.0[span.range()]
    }
}

impl<T> std::ops::IndexMut<Span> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, span: Span) -> &mut [T] {
        &mut self.0[span.range()]
    }
}
