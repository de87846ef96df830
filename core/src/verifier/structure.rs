//! The rules for regions and blocks that hold whatever the op.

use crate::ir::{Block, Ir, Op, Result};
use crate::message;
use crate::traits::NoTerminator;

pub(super) fn verify_regions(op: Op, ir: &Ir) -> Result {
    for (index, region) in op.regions(ir).iter().enumerate() {
        let Some(entry) = region.entry(ir) else { continue };
        if entry.next(ir).is_some() && region.is_graph(ir) {
            return Err(
                op.error(ir, message!("region #{index} is a graph, so it must have at most one block"))
            );
        }
        if let Some(branch) = entry.uses(ir).next() {
            let error = op.error(ir, message!("region #{index} has a branch to its entry block"));
            return Err(error.note_at(branch.op.location(ir), "the branch is here"));
        }
    }
    Ok(())
}

fn needs_terminator(block: Block, parent: Op, ir: &Ir) -> bool {
    let alone = block.prev(ir).is_none() && block.next(ir).is_none();
    !alone || parent.def(ir).is_some_and(|def| !def.has::<NoTerminator>())
}

pub(super) fn verify_block_start(block: Block, parent: Op, ir: &Ir) -> Result {
    if block.first_op(ir).is_none() && needs_terminator(block, parent, ir) {
        return Err(parent.error(ir, "has an empty block, which needs at least a terminator"));
    }
    Ok(())
}

#[inline]
pub(super) fn verify_branch_is_last(op: Op, ir: &Ir) -> Result {
    if !op.successors(ir).is_empty() && op.next(ir).is_some() {
        return Err(op.error(ir, "has successors, so it must be the last op of its block"));
    }
    Ok(())
}

pub(super) fn verify_block_end(block: Block, parent: Op, ir: &Ir) -> Result {
    let Some(last) = block.last_op(ir) else { return Ok(()) };
    if let Some(index) = last.successors(ir).iter().position(|next| next.region(ir) != block.region(ir)) {
        return Err(last.error(ir, message!("successor #{index} is a block of another region")));
    }
    if last.info(ir).is_some_and(|info| !info.is_terminator) && needs_terminator(block, parent, ir) {
        return Err(
            last.error(ir, message!("ends a block of '{}', but is not a terminator", parent.name(ir)))
        );
    }
    Ok(())
}
