//! Facts that are computed from the IR: dominance, loops, liveness, symbol tables and the call graph.
//!
//! [`Op::analysis`](crate::Op::analysis) keeps one for as long as it holds.

mod call_graph;
mod components;
mod dominance;
mod liveness;
mod loops;
mod post_dominance;
mod symbols;
mod worklist;

pub use call_graph::CallGraph;
pub(crate) use components::components;
pub use dominance::{Dominance, DominatorTree};
pub use liveness::Liveness;
pub use loops::Loops;
pub use post_dominance::PostDominance;
pub use symbols::Symbols;
pub(crate) use worklist::Worklist;
