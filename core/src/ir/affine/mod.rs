//! Affine expressions, and the maps and sets made of them.

mod expr;
mod map;
mod simplify;

pub use expr::{AffineBinary, AffineExpr, AffineOperator};
pub use map::{AffineConstraint, AffineMap, IntegerSet};
