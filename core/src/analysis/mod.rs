//! Facts that are computed from the IR: dominance and symbol tables.

mod dominance;
mod symbols;

pub use dominance::{Dominance, DominatorTree};
pub use symbols::Symbols;
