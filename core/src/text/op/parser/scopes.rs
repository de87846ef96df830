//! The names of values and blocks that are in scope.
//!
//! In a long function a plain map from `&str` misses the cache at nearly every step, which costs 10 to 20 % more time.
//! So a [`Key`] holds a digest that settles most comparisons without a look at the text, and names that count up, as
//! `%120` and `%121`, get neighbouring buckets.
//!
//! ```text
//!                         bit 63   62 … 32   31 … 8   7 … 0
//! a name of up to 8 bytes      0   the other bytes    last byte
//! a longer name                1   length    hash     last byte
//! ```
//!
//! Names are ASCII and hold no null, so the two kinds never meet, and a short name is equal to its digest.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::text::Position;

const LONG: u64 = 1 << 63;
/// A table with more slots than this for each name is emptied name by name.
const MAX_CLEARED_PER_NAME: usize = 128;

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
        let digest = match name {
            [stem @ .., last] if name.len() > size_of::<u64>() => {
                let hash = FxBuildHasher.hash_one(stem) & 0xFF_FFFF;
                LONG | (name.len() as u64) << 32 | hash << 8 | u64::from(*last)
            }
            _ => name.iter().fold(0, |digest, &byte| digest << 8 | u64::from(byte)),
        };
        Key { digest, position: Position(start) }
    }

    /// The table takes a bucket from the low bits, and a tag to compare from the top seven. The last byte is added to both.
    #[inline]
    fn hash(self) -> u32 {
        let stem = FxBuildHasher.hash_one(self.digest >> 8) as u32;
        let last = u32::from(self.digest as u8);
        stem.wrapping_add(last).wrapping_add(last << 25)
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
    lookup: HashTable<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    /// It is kept so that the table can grow without a look at each entry.
    hash: u32,
    index: u32,
}

/// The table reads both ends of a 64-bit hash.
#[inline]
pub(super) fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'a, T> Scope<'a, T> {
    pub(super) fn new(text: &'a str) -> Self {
        Scope { text, entries: Vec::new(), lookup: HashTable::new() }
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<&(Key, T)> {
        let hash = key.hash();
        let is_it =
            |slot: &Slot| slot.hash == hash && self.entries[slot.index as usize].0.equals(key, self.text);
        self.lookup.find(widen(hash), is_it).map(|slot| &self.entries[slot.index as usize])
    }

    /// The entry of that name. If there is none, it is added as `key`, with what `new` gives.
    #[inline]
    pub(super) fn get_or_add(&mut self, key: Key, new: impl FnOnce() -> T) -> &mut (Key, T) {
        let hash = key.hash();
        let is_it =
            |slot: &Slot| slot.hash == hash && self.entries[slot.index as usize].0.equals(key, self.text);
        let index = match self.lookup.entry(widen(hash), is_it, |slot| widen(slot.hash)) {
            Entry::Occupied(entry) => entry.get().index as usize,
            Entry::Vacant(entry) => {
                entry.insert(Slot { hash, index: self.entries.len() as u32 });
                self.entries.push((key, new()));
                self.entries.len() - 1
            }
        };
        &mut self.entries[index]
    }

    /// Forgets all but the first `len` names.
    pub(super) fn truncate(&mut self, len: usize) {
        // To clear costs as much as the table is large, so it would be quadratic for small functions after a long one.
        if len == 0 && self.lookup.capacity() < MAX_CLEARED_PER_NAME * self.entries.len() {
            self.lookup.clear();
        } else {
            for (index, (key, _)) in self.entries.iter().enumerate().skip(len) {
                if let Ok(entry) =
                    self.lookup.find_entry(widen(key.hash()), |slot| slot.index as usize == index)
                {
                    entry.remove();
                }
            }
        }
        self.entries.truncate(len);
    }
}
