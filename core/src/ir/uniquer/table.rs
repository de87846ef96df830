//! An append-only set that is read without a lock.
//!
//! An entry never moves, so its index is a handle and a reference to it lasts as long as the table. Only finding an entry
//! by its value takes a lock, that of one shard.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;

/// The look-up is split so that threads seldom wait for each other.
const SHARDS: usize = 16;

pub(super) struct Table<T> {
    entries: boxcar::Vec<T>,
    /// Each entry's hash and index.
    lookup: [Mutex<HashTable<(u32, u32)>>; SHARDS],
}

/// Half of a hash is stored, so that a shard can grow without looking at the entries.
fn shorten(hash: u64) -> u32 {
    (hash ^ (hash >> 32)) as u32
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones, so both get the stored half.
fn widen(short: u32) -> u64 {
    u64::from(short) << 32 | u64::from(short)
}

impl<T> Table<T> {
    pub(super) fn new() -> Self {
        Table { entries: boxcar::Vec::new(), lookup: Default::default() }
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &T {
        self.entries.get(index).expect("this handle belongs to another `Context`")
    }

    /// The index of the entry that `matches`.
    pub(super) fn find(&self, hash: u64, matches: &dyn Fn(&T) -> bool) -> Option<usize> {
        self.find_in(&self.lock(hash), hash, matches)
    }

    /// Adds an entry that `find` missed, unless another thread has added an `equal` one since.
    pub(super) fn insert(&self, hash: u64, entry: T, equal: fn(&T, &T) -> bool) -> usize {
        let mut lookup = self.lock(hash);
        self.find_in(&lookup, hash, &|other| equal(other, &entry)).unwrap_or_else(|| {
            let short = shorten(hash);
            let index = self.entries.push(entry);
            lookup.insert_unique(widen(short), (short, index as u32), |&(short, _)| widen(short));
            index
        })
    }

    fn lock(&self, hash: u64) -> MutexGuard<'_, HashTable<(u32, u32)>> {
        self.lookup[(hash >> 40) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find_in(
        &self,
        lookup: &HashTable<(u32, u32)>,
        hash: u64,
        matches: &dyn Fn(&T) -> bool,
    ) -> Option<usize> {
        let short = shorten(hash);
        let found =
            lookup.find(widen(short), |&(other, at)| other == short && matches(self.get(at as usize)));
        found.map(|&(_, index)| index as usize)
    }
}
