//! How an op ends a block.

use crate::ir::{Ir, Op, Result};
use crate::{ensure, op_trait};

/// It ends a block, and may have successors.
#[op_trait(verify = is_last, allows_successors)]
pub struct Terminator;

fn is_last(op: Op, ir: &Ir) -> Result {
    ensure!(op.next(ir).is_none(), "is a terminator, so it must be the last op of its block");
    Ok(())
}

/// A terminator that returns its operands from the function around it.
#[op_trait(requires = [Terminator], results = 0, successors = 0)]
pub struct ReturnLike;

/// A terminator after which execution never goes on.
#[op_trait(requires = [Terminator], successors = 0)]
pub struct NeverContinues;

/// A terminator that leaves some enclosing op other than its parent, such as an early return.
///
/// No edge describes that, so the ops that it passes don't model their dataflow completely.
#[op_trait(requires = [Terminator])]
pub struct ExitsEarly;
