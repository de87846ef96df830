//! Stage 7: every operand is defined before its use.
//!
//! Most operands come from earlier in their own block, which the verifier sees in passing. Only the ops with other
//! operands are kept for this stage, so straight code needs neither a second walk nor a dominator tree.

use crate::analysis::Dominance;
use crate::ir::{Block, Definition, Diagnostic, Ir, Op, Result, Value};
use crate::message;

/// Whether each operand of `op` is an argument of its `block`, or a result of an op before it there.
#[inline]
pub(super) fn are_plainly_defined(op: Op, block: Block, ir: &Ir) -> bool {
    op.operands(ir).iter().all(|value| match value.definition(ir) {
        Definition::Result(definer, _) => definer.is_before(ir, op),
        Definition::Argument(home, _) => home == block,
        Definition::Pending => false,
    })
}

pub(super) fn verify_dominance(ops: &[Op], ir: &Ir) -> Result {
    let mut dominance = Dominance::default();
    for &op in ops {
        for (index, &value) in op.operands(ir).iter().enumerate() {
            // No path reaches an unreachable block, so nothing in it is out of order.
            if !dominance.is_available(value, op, ir)
                && op.block(ir).is_some_and(|block| dominance.is_reachable(block, ir))
            {
                return Err(not_dominated(op, index, value, ir));
            }
        }
    }
    Ok(())
}

#[cold]
fn not_dominated(op: Op, index: usize, value: Value, ir: &Ir) -> Diagnostic {
    let place = match value.block(ir) {
        _ if value.defining_op(ir) == Some(op) => "it is this op's own result",
        None => "it is defined here, in no block",
        Some(block) if Some(block) == op.block(ir) => "it is defined here, later in the same block",
        Some(block) if block.region(ir) == op.parent_region(ir) => {
            "it is defined here, in a block that some path to the use does not pass"
        }
        Some(_) => "it is defined here",
    };
    op.error(ir, message!("operand #{index} does not dominate this use")).note_at(value.location(ir), place)
}
