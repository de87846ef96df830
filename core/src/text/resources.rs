//! The resources of a file that belong to no dialect. They are carried from parsing to printing, and never read.

use rustc_hash::FxHashMap;

use crate::ir::{Blob, Text};

/// What a file has under `external_resources` in its `{-# … #-}` section: groups of keyed values
/// that belong to tools and not to the IR.
#[derive(Clone, Debug, Default)]
pub struct ExternalResources {
    groups: Vec<(String, Vec<(Text, ResourceValue)>)>,
    by_name: FxHashMap<String, usize>,
}

/// A value among [`ExternalResources`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceValue {
    /// `true` or `false`
    Bool(bool),
    /// `"text"`
    String(Text),
    /// `"0x…"`
    Blob(Blob),
}

impl ExternalResources {
    /// Adds an entry at the end of its group.
    pub fn push(&mut self, group: &str, key: Text, value: ResourceValue) {
        let at = *self.by_name.entry(group.into()).or_insert(self.groups.len());
        if at == self.groups.len() {
            self.groups.push((group.into(), Vec::new()));
        }
        self.groups[at].1.push((key, value));
    }

    /// Each group's name and entries, in order.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = (&str, &[(Text, ResourceValue)])> {
        self.groups.iter().map(|(name, entries)| (name.as_str(), entries.as_slice()))
    }
}
