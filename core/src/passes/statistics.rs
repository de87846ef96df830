//! What a pass counts.

use std::any::Any;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Pass;

/// A counter: the type of a field of a pass that is marked `#[statistic]`.
#[derive(Debug, Default)]
pub struct Statistic(AtomicUsize);

impl Statistic {
    /// Counts `count` more.
    pub fn add(&self, count: usize) {
        self.0.fetch_add(count, Ordering::Relaxed);
    }

    /// The count so far, over all runs of this pass.
    pub fn get(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

/// What one run of a pass has added to a [`Statistic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counted {
    /// The field's name, with `-` for `_`.
    pub name: &'static str,
    /// The field's doc comment.
    pub doc: &'static str,
    /// How much was added.
    pub count: usize,
}

/// What `#[statistic]` declares.
#[doc(hidden)]
#[derive(Debug)]
pub struct StatisticDef {
    pub name: &'static str,
    pub doc: &'static str,
    pub read: fn(&dyn Any) -> Option<&Statistic>,
}

/// All that `pass` has counted so far.
pub(super) fn totals(pass: &dyn Pass) -> Vec<Counted> {
    let total = |&StatisticDef { name, doc, read }| Counted {
        name,
        doc,
        count: read(pass).map_or(0, Statistic::get),
    };
    pass.def().statistics.iter().map(total).collect()
}
