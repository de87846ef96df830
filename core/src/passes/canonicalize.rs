//! The passes that are a driver and no more.

use super::Pass;
use crate::ir::{Ir, Op, Result};
use crate::pass;
use crate::rewrite::{Greedy, Patterns, reconcile_casts};

/// Folds, applies canonicalisation patterns, and erases dead ops and unreachable blocks.
///
/// It is also the set of the patterns that name no other.
#[pass(name = "canonicalize")]
#[non_exhaustive]
pub struct Canonicalize {
    /// Fail after this many rewrites, in place of 10,000 and 20 for each op.
    pub max_rewrites: Option<usize>,
}

impl Pass for Canonicalize {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        Greedy::new(Patterns::of::<Self>()).max_rewrites(self.max_rewrites).apply(op, ir).map(drop)
    }
}

/// Removes chains of unrealized casts that end in the types they start from, and unused ones.
#[pass(name = "reconcile-unrealized-casts")]
#[non_exhaustive]
pub struct ReconcileUnrealizedCasts;

impl Pass for ReconcileUnrealizedCasts {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        reconcile_casts(op.walk(ir).skip(1).filter_map(|op| op.cast(ir)).collect(), ir)
    }
}
