//! The names of values and blocks that are in scope.
//!
//! In a long function a plain map from `&str` misses the cache on every comparison, since it has to look at the text.
//! So a [`Key`] holds a digest that settles nearly all comparisons, which saves 3 to 10 % of the time there:
//!
//! ```text
//!                         bit 63   62 … 32   31 … 0
//! a name of up to 8 bytes      0   its bytes, the last one lowest
//! a longer name                1   length    hash
//! ```
//!
//! Names are ASCII and hold no null, so the two kinds never meet, and a short name is equal to its digest.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::text::Position;

const LONG: u64 = 1 << 63;

/// A name where it stands in the text.
#[derive(Clone, Copy)]
pub(super) struct Key {
    digest: u64,
    /// That of its sigil.
    pub(super) position: Position,
}

impl Key {
    /// The name of `len` bytes at `start`, counting its sigil.
    #[inline]
    pub(super) fn new(text: &str, start: usize, len: u32) -> Key {
        let name = text.as_bytes().get(start + 1..start + len as usize).unwrap_or_default();
        let digest = if name.len() <= size_of::<u64>() {
            name.iter().fold(0, |digest, &byte| digest << 8 | u64::from(byte))
        } else {
            LONG | (name.len() as u64) << 32 | u64::from(FxBuildHasher.hash_one(name) as u32)
        };
        Key { digest, position: Position(start) }
    }

    #[inline]
    fn hash(self) -> u64 {
        FxBuildHasher.hash_one(self.digest)
    }

    #[inline]
    fn equals(self, other: Key, text: &str) -> bool {
        self.digest == other.digest
            && (self.digest & LONG == 0 || self.long_name(text) == other.long_name(text))
    }

    fn long_name(self, text: &str) -> Option<&str> {
        let len = ((self.digest & !LONG) >> 32) as usize;
        text.get(self.position.0 + 1..)?.get(..len)
    }
}

/// Names with what they stand for. The newest can be forgotten.
pub(super) struct Scope<'a, T> {
    text: &'a str,
    /// In the order of their coming.
    pub(super) entries: Vec<(Key, T)>,
    /// Indices into `entries`.
    lookup: HashTable<u32>,
}

impl<'a, T> Scope<'a, T> {
    pub(super) fn new(text: &'a str) -> Self {
        Scope { text, entries: Vec::new(), lookup: HashTable::new() }
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<&(Key, T)> {
        let is_it = |&index: &u32| self.entries[index as usize].0.equals(key, self.text);
        self.lookup.find(key.hash(), is_it).map(|&index| &self.entries[index as usize])
    }

    /// The entry of that name. If there is none, it is added as `key`, with what `new` gives.
    #[inline]
    pub(super) fn get_or_add(&mut self, key: Key, new: impl FnOnce() -> T) -> &mut (Key, T) {
        let key_at = |index: &u32| self.entries[*index as usize].0;
        let entry = self.lookup.entry(
            key.hash(),
            |index| key_at(index).equals(key, self.text),
            |index| key_at(index).hash(),
        );
        let index = match entry {
            Entry::Occupied(entry) => *entry.get() as usize,
            Entry::Vacant(entry) => {
                entry.insert(self.entries.len() as u32);
                self.entries.push((key, new()));
                self.entries.len() - 1
            }
        };
        &mut self.entries[index]
    }

    /// Forgets all but the first `len` names.
    pub(super) fn truncate(&mut self, len: usize) {
        for (index, (key, _)) in self.entries.iter().enumerate().skip(len) {
            if let Ok(entry) = self.lookup.find_entry(key.hash(), |&other| other as usize == index) {
                entry.remove();
            }
        }
        self.entries.truncate(len);
    }
}
