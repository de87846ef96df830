//! Stage 7: every operand is defined before its use.

use crate::analysis::Dominance;
use crate::ir::{Diagnostic, Ir, Op, Result, Value};
use crate::message;

/// For the ops within `scope`, but for those within the scopes in it.
pub(super) fn verify_dominance(scope: Op, ir: &Ir) -> Result {
    let mut dominance = Dominance::default();
    for op in scope.walk_if(ir, |op| op == scope || !super::is_scope(op, ir)).skip(1) {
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
