//! A segment tree of minima.

use std::ops::Range;

use smallvec::SmallVec;

/// Finds the least of a range of numbers, or those under a bound, in logarithmic time for each that it gives.
pub(super) struct Minima {
    /// The second half has the numbers, and each node of the first is the lesser of those at twice its index.
    nodes: Vec<u32>,
}

impl Minima {
    pub(super) fn new(numbers: &[u32]) -> Minima {
        let mut nodes = [numbers, numbers].concat();
        for node in (1..numbers.len()).rev() {
            nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]);
        }
        Minima { nodes }
    }

    pub(super) fn least(&self, range: Range<usize>) -> Option<u32> {
        self.cover(range).into_iter().map(|node| self.nodes[node]).min()
    }

    /// The positions in `range` of the numbers that are at most `bound`.
    pub(super) fn at_most(&self, bound: u32, range: Range<usize>) -> impl Iterator<Item = usize> {
        let mut pending = self.cover(range);
        std::iter::from_fn(move || {
            loop {
                let node = pending.pop()?;
                match node.checked_sub(self.nodes.len() / 2) {
                    _ if self.nodes[node] > bound => {}
                    Some(position) => return Some(position),
                    None => pending.extend([2 * node, 2 * node + 1]),
                }
            }
        })
    }

    /// The nodes that together stand for just `range`.
    fn cover(&self, range: Range<usize>) -> SmallVec<[usize; 32]> {
        let mut cover = SmallVec::new();
        let mut start = range.start + self.nodes.len() / 2;
        let mut end = range.end + self.nodes.len() / 2;
        while start < end {
            cover.extend((start % 2 == 1).then_some(start));
            cover.extend((end % 2 == 1).then(|| end - 1));
            start = start.div_ceil(2);
            end /= 2;
        }
        cover
    }
}

#[cfg(test)]
mod tests {
    use super::Minima;

    #[test]
    fn every_range_agrees_with_a_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..20 {
            let numbers: Vec<u32> = (0..len).map(|_| random.u32(..10)).collect();
            let minima = Minima::new(&numbers);
            for range in (0..=len).flat_map(|start| (start..=len).map(move |end| start..end)) {
                assert_eq!(minima.least(range.clone()), numbers[range.clone()].iter().copied().min());
                let mut found: Vec<usize> = minima.at_most(4, range.clone()).collect();
                found.sort_unstable();
                assert_eq!(found, range.filter(|&at| numbers[at] <= 4).collect::<Vec<_>>());
            }
        }
    }
}
