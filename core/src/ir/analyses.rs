//! A cache of facts about ops, shared by the verifiers that read other ops.

use std::any::{Any, TypeId};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Ir, Op};

/// Something that is computed from an op and what it holds.
pub trait Analysis: Any + Send + Sync {
    /// Computes it.
    fn compute(op: Op, ir: &Ir) -> Self;
}

/// Keeps each [`Analysis`] once per op. It does not notice changes to the IR: drop it after any.
#[derive(Default)]
pub struct Analyses {
    cache: FxHashMap<(TypeId, Op), Arc<dyn Any + Send + Sync>>,
}

impl Analyses {
    /// The analysis `A` of `op`.
    pub fn get<A: Analysis>(&mut self, op: Op, ir: &Ir) -> Arc<A> {
        let entry = self.cache.entry((TypeId::of::<A>(), op)).or_insert_with(|| Arc::new(A::compute(op, ir)));
        Arc::clone(entry).downcast().expect("the cache is keyed by type")
    }
}
