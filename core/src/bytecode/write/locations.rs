//! The indices of the locations that have been written.
//!
//! Nearly every op has a point in a file to itself, and in IR that was read those come in order. A hash map of them all
//! would miss the cache for each op, and cost a tenth more time. So a point that lies after all before it goes to the end of a sorted list.

use rustc_hash::FxHashMap;

use crate::ir::Location;

#[derive(Default)]
pub(super) struct LocationIndices {
    /// Their ranks, which ascend, and their indices.
    in_order: Vec<(u64, u32)>,
    others: FxHashMap<Location, u32>,
}

impl LocationIndices {
    /// The index of `location`. If it has none yet, `add` gives it one.
    #[inline]
    pub fn get_or_add(&mut self, location: Location, add: impl FnOnce() -> u32) -> u32 {
        if let Some(rank) = location.rank_of_point() {
            if self.in_order.last().is_none_or(|&(last, _)| last < rank) {
                let index = add();
                self.in_order.push((rank, index));
                return index;
            }
            if let Ok(at) = self.in_order.binary_search_by_key(&rank, |&(rank, _)| rank) {
                return self.in_order[at].1;
            }
        }
        *self.others.entry(location).or_insert_with(add)
    }
}
