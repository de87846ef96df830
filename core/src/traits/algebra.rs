//! What an op computes, as far as generic passes can use it.

use crate::op_trait;

/// The order of its operands does not matter. Canonicalisation moves constants to the right.
#[op_trait]
pub struct Commutative;

/// It only produces a constant: what it folds to, or else its one attribute.
#[op_trait(operands = 0, results = 1)]
pub struct ConstantLike;

/// `op(op(x))` is `op(x)`, and `op(x, x)` is `x`.
#[op_trait(operands = 1..=2, results = 1)]
pub struct Idempotent;

/// `op(op(x))` is `x`.
#[op_trait(operands = 1, results = 1)]
pub struct Involution;
