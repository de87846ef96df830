//! Facts that are computed from the IR: dominance, symbol tables and the call graph.

mod call_graph;
mod components;
mod dominance;
mod symbols;

pub use call_graph::CallGraph;
pub(crate) use components::components;
pub use dominance::{Dominance, DominatorTree};
pub use symbols::Symbols;
