//! The standard traits, for `traits = [...]`. They are declared with the same macros as your own.

mod algebra;
mod control;
mod effects;
mod elementwise;
mod same_types;
mod structure;

pub use algebra::*;
pub use control::*;
pub use effects::*;
pub use elementwise::*;
pub use same_types::*;
pub use structure::*;
