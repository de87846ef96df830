//! A map from ops, blocks or values.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use super::{Block, Op, Region, Value};

const PAGE: usize = 64;

pub(crate) trait Indexed: Copy {
    fn slot(self) -> usize;
}

macro_rules! indexed {
    ($($handle:ty),*) => {$(
        impl Indexed for $handle {
            #[inline]
            fn slot(self) -> usize {
                self.index()
            }
        }
    )*};
}
indexed!(Op, Block, Region, Value);

/// Keeps neighbouring handles on one page, so that a walk over large IR stays in the cache, as it does not with a
/// hash map. Unlike a vector by index, it costs a small function nothing for the rest of the `Ir`.
#[derive(Debug)]
pub(crate) struct SideTable<K, V> {
    /// Where in `slots` each page starts.
    pages: FxHashMap<u32, u32>,
    slots: Vec<Option<V>>,
    key: PhantomData<K>,
}

impl<K, V> Default for SideTable<K, V> {
    fn default() -> Self {
        SideTable { pages: FxHashMap::default(), slots: Vec::new(), key: PhantomData }
    }
}

impl<K: Indexed, V: Copy> SideTable<K, V> {
    #[inline]
    pub(crate) fn get(&self, key: K) -> Option<V> {
        self.slots[*self.pages.get(&((key.slot() / PAGE) as u32))? as usize + key.slot() % PAGE]
    }

    #[inline]
    pub(crate) fn contains(&self, key: K) -> bool {
        self.get(key).is_some()
    }

    /// The place of the value of `key`, to be filled or emptied.
    #[inline]
    pub(crate) fn entry(&mut self, key: K) -> &mut Option<V> {
        let start = *self.pages.entry((key.slot() / PAGE) as u32).or_insert_with(|| {
            self.slots.extend([None; PAGE]);
            (self.slots.len() - PAGE) as u32
        });
        &mut self.slots[start as usize + key.slot() % PAGE]
    }
}

pub(crate) type SideSet<K> = SideTable<K, ()>;

impl<K: Indexed> SideSet<K> {
    /// Whether `key` is new.
    #[inline]
    pub(crate) fn insert(&mut self, key: K) -> bool {
        self.entry(key).replace(()).is_none()
    }
}
