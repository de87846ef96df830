//! An append-only set that is read without a lock.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

pub(super) struct Table<T> {
    entries: boxcar::Vec<T>,
    /// Each entry's hash and index.
    lookup: Mutex<HashTable<(u32, u32)>>,
}

impl<T> Table<T> {
    pub(super) fn new() -> Self {
        Table { entries: boxcar::Vec::new(), lookup: Mutex::default() }
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &T {
        self.entries.get(index).expect("this handle belongs to another `Context`")
    }

    /// The index of the entry that `matches`, which is made from `key` if there is none.
    pub(super) fn intern<K>(
        &self,
        hash: u64,
        key: K,
        matches: impl Fn(&T, &K) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> usize {
        let short = (hash ^ (hash >> 32)) as u32;
        let widen = |short: u32| u64::from(short) << 32 | u64::from(short);
        let mut lookup = self.lookup.lock().unwrap_or_else(PoisonError::into_inner);
        let found = lookup.find(widen(short), |&(h, at)| h == short && matches(self.get(at as usize), &key));
        if let Some(&(_, index)) = found {
            return index as usize;
        }
        let index = self.entries.push(make(key));
        lookup.insert_unique(widen(short), (short, index as u32), |&(h, _)| widen(h));
        index
    }
}
