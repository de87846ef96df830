//! Sparse dataflow over a lattice of your own, forwards and backwards.
//!
//! A fact belongs to a value. An analysis says what ordinary ops do to facts, and the solver carries them along the
//! edges that [`Branch`](crate::interfaces::Branch), [`RegionBranch`](crate::interfaces::RegionBranch) and
//! [`Call`](crate::interfaces::Call) describe. It follows the calls of a function if it
//! [knows them all](crate::analysis::CallGraph::knows_all_calls_of).
//!
//! It is optimistic: a value starts without a fact, and its fact only ever rises. So the work is that of the IR's size
//! times the lattice's height.

mod backward;
mod flows;
mod forward;
mod network;

use std::collections::BTreeSet;

pub use backward::Backward;
pub use forward::Forward;
pub use network::Solution;

/// What may be known of a value. No fact stands for "nothing yet", which is below all others.
pub trait Lattice: Clone + PartialEq {
    /// What holds if either `self`, the fact so far, or `new` does. It must stop rising after a few steps, so a lattice
    /// of ranges widens here.
    #[must_use]
    fn join(&self, new: &Self) -> Self;
}

/// Whether something may be so.
impl Lattice for bool {
    fn join(&self, new: &bool) -> bool {
        self | new
    }
}

/// All that may be so.
impl<T: Clone + Ord> Lattice for BTreeSet<T> {
    fn join(&self, new: &Self) -> Self {
        self | new
    }
}
