//! The names of values and blocks that are in scope.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Block, Value};
use crate::text::Position;

/// A name, and the run of results or the one argument that it stands for.
#[derive(Clone, Copy)]
pub(super) struct Binding<'a> {
    /// A slice of the source, which so also tells its place.
    pub(super) name: &'a str,
    pub(super) first: Value,
    pub(super) count: u32,
}

/// No name shadows another, so one table serves all open regions.
#[derive(Default)]
pub(super) struct ValueScopes<'a> {
    /// In the order of definition, so that a region's names are the last.
    bindings: Vec<Binding<'a>>,
    /// Each binding's hash and index.
    lookup: HashTable<(u32, u32)>,
    /// What was used and is not yet defined, by name and result number, with its first use.
    pub(super) pending: FxHashMap<(&'a str, u32), (Value, Position)>,
}

#[inline]
fn short_hash(name: &str) -> u32 {
    let hash = FxBuildHasher.hash_one(name.as_bytes());
    (hash ^ hash >> 32) as u32
}

#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'a> ValueScopes<'a> {
    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<Binding<'a>> {
        let hash = short_hash(name);
        let found =
            self.lookup.find(widen(hash), |&(h, at)| h == hash && self.bindings[at as usize].name == name);
        found.map(|&(_, at)| self.bindings[at as usize])
    }

    /// Adds `binding`, or returns the one that has its name already.
    #[inline]
    pub(super) fn insert(&mut self, binding: Binding<'a>) -> Option<Binding<'a>> {
        use hashbrown::hash_table::Entry;
        let hash = short_hash(binding.name);
        let same = |&(h, at): &(u32, u32)| h == hash && self.bindings[at as usize].name == binding.name;
        match self.lookup.entry(widen(hash), same, |&(h, _)| widen(h)) {
            Entry::Occupied(entry) => Some(self.bindings[entry.get().1 as usize]),
            Entry::Vacant(entry) => {
                entry.insert((hash, self.bindings.len() as u32));
                self.bindings.push(binding);
                None
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.bindings.len()
    }

    /// Forgets all but the first `len` names.
    pub(super) fn truncate(&mut self, len: usize) {
        if len == 0 && self.lookup.capacity() < 8 * self.bindings.len() {
            self.lookup.clear();
        } else {
            for (at, binding) in self.bindings.iter().enumerate().skip(len) {
                if let Ok(entry) =
                    self.lookup.find_entry(widen(short_hash(binding.name)), |&(_, i)| i as usize == at)
                {
                    entry.remove();
                }
            }
        }
        self.bindings.truncate(len);
    }
}

/// The blocks of one region by name, each with the place where it was first named or was defined.
pub(super) type BlockScope<'a> = FxHashMap<&'a str, (Block, Position)>;
