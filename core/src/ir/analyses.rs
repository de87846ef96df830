//! Caches of facts about ops: one that the verifiers share, and one in each `Ir` that lasts from pass to pass.
//!
//! An entry of the second holds for the revision of the IR that it was computed at, so it can't be stale. Only a
//! running pass that says that it keeps an analysis carries that one over to later revisions.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Ir, Op};

/// Something that is computed from an op and what it holds.
pub trait Analysis: Any + Send + Sync {
    /// Computes it.
    fn compute(op: Op, ir: &Ir) -> Self;
}

type Erased = Arc<dyn Any + Send + Sync>;

/// Keeps each [`Analysis`] once per op. It does not notice changes to the IR: drop it after any.
#[derive(Debug, Default)]
pub struct Analyses {
    cache: FxHashMap<(TypeId, Op), Erased>,
}

impl Analyses {
    /// The analysis `A` of `op`.
    pub fn get<A: Analysis>(&mut self, op: Op, ir: &Ir) -> Arc<A> {
        let entry = self.cache.entry((TypeId::of::<A>(), op)).or_insert_with(|| Arc::new(A::compute(op, ir)));
        Arc::clone(entry).downcast().expect("the cache is keyed by type")
    }
}

/// The analyses that a pass keeps.
pub(crate) type Kept = &'static [fn() -> TypeId];

#[derive(Default)]
pub(super) struct AnalysisCache {
    /// Each with the revision that it holds for.
    entries: Mutex<FxHashMap<(TypeId, Op), (Erased, u64)>>,
    /// While a pass runs.
    kept: Option<Kept>,
}

/// A copy of an `Ir` starts afresh.
impl Clone for AnalysisCache {
    fn clone(&self) -> AnalysisCache {
        AnalysisCache::default()
    }
}

impl AnalysisCache {
    fn entries(&self) -> MutexGuard<'_, FxHashMap<(TypeId, Op), (Erased, u64)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_in_pass(&self) -> bool {
        self.kept.is_some()
    }

    fn keeps(&self, analysis: TypeId) -> bool {
        self.kept.unwrap_or_default().iter().any(|kept| kept() == analysis)
    }

    /// Drops what does not hold at the revision `now`.
    fn sweep(&self, now: u64) {
        self.entries().retain(|&(analysis, _), (_, revision)| {
            std::mem::replace(revision, now) == now || self.keeps(analysis)
        });
    }
}

impl Op {
    /// Its analysis `A`. That is computed again only once the IR has changed, and not even then while the passes that
    /// change it say that they keep `A`.
    pub fn analysis<A: Analysis>(self, ir: &Ir) -> Arc<A> {
        let cache = &ir.analyses;
        let key = (TypeId::of::<A>(), self);
        let entry = cache.entries().get(&key).cloned();
        let current = entry.filter(|&(_, revision)| revision == ir.revision() || cache.keeps(key.0));
        current.and_then(|(analysis, _)| analysis.downcast().ok()).unwrap_or_else(|| {
            // Without the lock, since one analysis may ask for another.
            let analysis = Arc::new(A::compute(self, ir));
            cache.entries().insert(key, (analysis.clone(), ir.revision()));
            analysis
        })
    }
}

impl Ir {
    /// Runs `pass`, whose changes leave the `kept` analyses true unless it fails.
    pub(crate) fn keeping<E>(
        &mut self,
        kept: Kept,
        pass: impl FnOnce(&mut Ir) -> Result<(), E>,
    ) -> Result<(), E> {
        self.analyses.sweep(self.revision());
        let outer = self.analyses.kept.replace(kept);
        let outcome = pass(self);
        if outcome.is_err() {
            self.forget_analyses();
        }
        self.analyses.sweep(self.revision());
        self.analyses.kept = outer;
        outcome
    }

    /// For when handles have changed, which no analysis outlives.
    pub(crate) fn forget_analyses(&mut self) {
        self.analyses.entries().clear();
    }
}
