//! Branching past blocks that only branch on.
//!
//! A chain of such blocks is taken apart from its end, so that no edge is moved twice. Each block that is passed by
//! hands its predecessors on at once; only a wide switch waits for its own turn, and then moves all its edges together.

use odessa::Definition;
use odessa::branching::ExtensibleBranch;
use odessa::interfaces::Branch;
use odessa::prelude::*;

use super::{BranchOp, CondBranchOp, SwitchOp};

#[pattern]
fn block_that_only_forwards(op: BranchOp, rw: &mut Rewriter) -> Rewrite {
    let block = op.block(rw).ok_or(NoMatch)?;
    require(last_forwarder(block, rw).is_some())?;
    let is_narrow = |branch: &Op| branch.is::<BranchOp>(rw) || branch.is::<CondBranchOp>(rw);
    let branches: Vec<Op> = block.uses(rw).map(|edge| edge.op).filter(is_narrow).collect();
    require(!branches.is_empty())?;
    for branch in branches {
        if !branch.is_erased(rw) {
            skip_forwarders(branch, rw)?;
        }
    }
    Ok(())
}

#[pattern]
fn cases_that_only_forward(op: SwitchOp, rw: &mut Rewriter) -> Rewrite {
    require(op.successors(rw).iter().any(|&block| last_forwarder(block, rw).is_some()))?;
    Ok(skip_forwarders(*op, rw)?)
}

/// The branch that is all that `block` does. An attribute on it, such as a loop's annotation, must not be lost.
fn forwarder(block: Block, ir: &Ir) -> Option<BranchOp> {
    let branch = block.first_op(ir)?.cast::<BranchOp>(ir)?;
    let mut users = block.arguments(ir).iter().flat_map(|argument| argument.users(ir));
    let is_bare = branch.discardable_attrs(ir).is_empty() && users.all(|user| user == *branch);
    (is_bare && !block.is_entry(ir)).then_some(branch)
}

/// The same, if it leads to a block that does more.
fn last_forwarder(block: Block, ir: &Ir) -> Option<BranchOp> {
    forwarder(block, ir).filter(|branch| forwarder(branch.dest(ir), ir).is_none())
}

fn skip_forwarders(op: Op, ir: &mut Ir) -> Result {
    let interfaces = op.interface::<dyn Branch>(ir).zip(op.interface::<dyn ExtensibleBranch>(ir));
    let Some((branch, extensible)) = interfaces else { return Ok(()) };
    let mut lists: Vec<_> = branch.all_successor_operands(ir).into_iter().map(<[_]>::to_vec).collect();
    let mut skipped = Vec::new();
    for (index, list) in lists.iter_mut().enumerate() {
        let block = op.successors(ir)[index];
        let Some(forwarder) = last_forwarder(block, ir) else { continue };
        let passed_on = |&value: &Value| match value.definition(ir) {
            Definition::Argument(owner, position) if owner == block => list[position],
            _ => value,
        };
        *list = forwarder.dest_operands(ir).iter().map(passed_on).collect();
        skipped.push((index, block, forwarder.dest(ir)));
    }
    extensible.set_successor_operands(ir, lists)?;
    for (index, block, dest) in skipped {
        op.set_successor(ir, index, dest);
        if block.uses(ir).next().is_none() {
            block.erase(ir)?;
        }
    }
    Ok(())
}
