//! Canonicalisation of branches.

use odessa::interfaces::Branch;
use odessa::prelude::*;

use super::{AssertOp, BranchOp, CondBranchOp, SwitchOp};

#[pattern]
fn assertion_that_holds(op: AssertOp, rw: &mut Rewriter) -> Rewrite {
    require(rw.constant_bool(op.arg(rw))?)?;
    rw.erase(*op)
}

#[pattern]
fn decided_condition(op: CondBranchOp, rw: &mut Rewriter) -> Rewrite {
    take_only_way(op, rw)
}

#[pattern]
fn decided_switch(op: SwitchOp, rw: &mut Rewriter) -> Rewrite {
    take_only_way(op, rw)
}

/// Makes a plain branch of one whose constants decide where it goes, or whose ways are all the same.
fn take_only_way(op: impl Branch + OpKind, rw: &mut Rewriter) -> Rewrite {
    let constants: Vec<_> = op.operands(rw).iter().map(|value| value.constant(rw)).collect();
    let passed = op.all_successor_operands(rw);
    let way = |index: usize| (op.successors(rw)[index], passed[index]);
    let all_same = || (1..op.successors(rw).len()).all(|index| way(index) == way(0)).then_some(0);
    let (block, operands) = way(op.taken_successor(rw, &constants).or_else(all_same).ok_or(NoMatch)?);
    let branch = BranchOp::build(block, operands.to_vec());
    rw.replace_with_new(*op, branch)
}

#[pattern]
fn merge_blocks(op: BranchOp, rw: &mut Rewriter) -> Rewrite {
    let block = op.block(rw).ok_or(NoMatch)?;
    let dest = op.dest(rw);
    // Only the head of a chain merges, so that no op moves twice.
    require(is_only_branched_to(dest, rw) && !is_only_branched_to(block, rw))?;
    let operands = op.dest_operands(rw).to_vec();
    // Only in a loop that nothing leads to can a block be passed its own values.
    require(operands.iter().all(|value| value.block(rw) != Some(dest)))?;
    rw.erase(*op)?;
    Ok(rw.inline_block(dest, InsertPoint::End(block), &operands)?)
}

/// Whether one `cf.br`, and nothing else, leads to `block`.
fn is_only_branched_to(block: Block, ir: &Ir) -> bool {
    let mut branches = block.uses(ir);
    branches.next().is_some_and(|first| first.op.is::<BranchOp>(ir)) && branches.next().is_none()
}
