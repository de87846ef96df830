//! The names of values and blocks that are in scope.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::text::Position;

/// Set in the digest of a name of more than eight bytes. Names are ASCII, so that of a shorter one lacks it.
const LONG: u64 = 1 << 63;

/// A name where it stands in the text. Most names are compared without a look at that.
#[derive(Clone, Copy)]
pub(super) struct Key {
    /// A short name's bytes, or a long one's length and hash. In both, the name's last byte is the lowest.
    digest: u64,
    pub(super) position: Position,
}

impl Key {
    /// The name of `len` bytes at `start`, counting its sigil.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(text: &str, start: usize, len: u32) -> Key {
        let before = text.as_bytes().get(..start + len as usize).unwrap_or_default();
        let digest = match before.last_chunk() {
            Some(&bytes) if (2..=9).contains(&len) => u64::from_be_bytes(bytes) & u64::MAX >> (8 * (9 - len)),
            _ => digest(before.get(start + 1..).unwrap_or_default()),
        };
        Key { digest, position: Position(start) }
    }

    /// Names that differ only in their last byte get neighbouring buckets: numbered ones then share cache lines.
    #[inline]
    fn hash(self) -> u32 {
        let stem = ((self.digest >> 8) ^ (self.digest >> 36)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((stem >> 32) as u32).wrapping_add(u32::from(self.digest as u8).wrapping_mul(1 << 25 | 1))
    }

    #[inline]
    fn equals(self, other: Key, text: &str) -> bool {
        let bytes =
            |key: Key| text.as_bytes().get(key.position.0..)?.get(1..=(key.digest >> 31) as u32 as usize);
        self.digest == other.digest && (self.digest & LONG == 0 || bytes(self) == bytes(other))
    }
}

fn digest(name: &[u8]) -> u64 {
    match name {
        [stem @ .., last] if name.len() > 8 => {
            let hash = FxBuildHasher.hash_one(stem) & ((1 << 23) - 1);
            LONG | (name.len() as u64) << 31 | hash << 8 | u64::from(*last)
        }
        _ => name.iter().fold(0, |digest, &byte| digest << 8 | u64::from(byte)),
    }
}

#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Names with what they stand for. The newest can be forgotten.
pub(super) struct Scope<'a, T> {
    text: &'a str,
    /// In the order of their coming.
    pub(super) entries: Vec<(Key, T)>,
    /// Each entry's hash and index.
    lookup: HashTable<(u32, u32)>,
}

impl<'a, T> Scope<'a, T> {
    pub(super) fn new(text: &'a str) -> Self {
        Scope { text, entries: Vec::new(), lookup: HashTable::new() }
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<&(Key, T)> {
        let hash = key.hash();
        let is_it = |&(h, at): &(u32, u32)| h == hash && self.entries[at as usize].0.equals(key, self.text);
        self.lookup.find(widen(hash), is_it).map(|&(_, at)| &self.entries[at as usize])
    }

    /// The entry of that name. If there is none, it is added as `key`, with what `new` gives.
    #[inline]
    pub(super) fn get_or_add(&mut self, key: Key, new: impl FnOnce() -> T) -> &mut (Key, T) {
        let hash = key.hash();
        let is_it = |&(h, at): &(u32, u32)| h == hash && self.entries[at as usize].0.equals(key, self.text);
        let at = match self.lookup.entry(widen(hash), is_it, |&(h, _)| widen(h)) {
            Entry::Occupied(entry) => entry.get().1 as usize,
            Entry::Vacant(entry) => {
                entry.insert((hash, self.entries.len() as u32));
                self.entries.push((key, new()));
                self.entries.len() - 1
            }
        };
        &mut self.entries[at]
    }

    /// Forgets all but the first `len` names.
    pub(super) fn truncate(&mut self, len: usize) {
        if len == 0 && self.lookup.capacity() < 128 * self.entries.len() {
            self.lookup.clear();
        } else {
            for (at, (key, _)) in self.entries.iter().enumerate().skip(len) {
                if let Ok(entry) = self.lookup.find_entry(widen(key.hash()), |&(_, i)| i as usize == at) {
                    entry.remove();
                }
            }
        }
        self.entries.truncate(len);
    }
}
