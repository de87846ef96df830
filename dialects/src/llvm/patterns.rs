//! Canonicalisation of branches.

use odessa::interfaces::Branch;
use odessa::prelude::*;

use super::{BlockTagOp, BrOp, CondBrOp, SwitchOp};

#[pattern]
fn decided_llvm_condition(op: CondBrOp, rw: &mut Rewriter) -> Rewrite {
    go_straight(op, op.loop_annotation_attr(rw), rw)
}

#[pattern]
fn decided_llvm_switch(op: SwitchOp, rw: &mut Rewriter) -> Rewrite {
    go_straight(op, None, rw)
}

/// Makes an `llvm.br` of a branch whose first operand is a constant.
fn go_straight(op: impl Branch + OpKind, annotation: Option<Attribute>, rw: &mut Rewriter) -> Rewrite {
    let mut constants = vec![Some(rw.constant(op.operands(rw)[0])?)];
    constants.resize(op.operands(rw).len(), None);
    let taken = op.taken_successor(rw, &constants).ok_or(NoMatch)?;
    // A block whose address is taken must stay, and so must some way to it.
    require(!op.parent_region(rw).is_some_and(|region| region.blocks(rw).any(|block| is_tagged(block, rw))))?;
    let branch = BrOp::build(op.successors(rw)[taken], op.successor_operands(rw, taken).to_vec());
    rw.replace_with_new(*op, branch.loop_annotation_attr(annotation))
}

/// Joins a block to the only one that leads to it.
#[pattern]
fn join_llvm_blocks(op: BrOp, rw: &mut Rewriter) -> Rewrite {
    let from = op.block(rw).ok_or(NoMatch)?;
    let to = op.dest(rw);
    // A chain is joined from its head, so that each op moves once.
    require(can_be_joined(to, rw) && !can_be_joined(from, rw))?;
    let values = op.dest_operands(rw).to_vec();
    require(!values.iter().any(|value| value.block(rw) == Some(to)))?;
    rw.erase(*op)?;
    Ok(rw.inline_block(to, InsertPoint::End(from), &values)?)
}

fn can_be_joined(block: Block, ir: &Ir) -> bool {
    let mut edges = block.uses(ir);
    let is_plain = |branch: BrOp| branch.loop_annotation(ir).is_none();
    edges.next().is_some_and(|edge| edge.op.cast(ir).is_some_and(is_plain))
        && edges.next().is_none()
        && !is_tagged(block, ir)
}

fn is_tagged(block: Block, ir: &Ir) -> bool {
    block.ops(ir).any(|op| op.is::<BlockTagOp>(ir))
}
