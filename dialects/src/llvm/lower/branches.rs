//! Lowers cf.

use odessa::prelude::*;

use super::ConvertToLlvm;
use super::arith::lowered_literal;
use super::build::{copy_discardable_attrs, emit};
use super::flow::Gap;
use super::runtime::{c_string, call_c, run_c};
use crate::{cf, llvm};

/// Replaces the branch `old`. The blocks that it goes to get their lowered types here, since a pattern may have made them.
fn replace_branch(old: Op, new: Op, rw: &mut Rewriter) -> Rewrite {
    let mut successors = old.successors(rw).to_vec();
    successors.sort_unstable();
    successors.dedup();
    for block in successors {
        rw.convert_arguments(block)?;
    }
    if let Some(weights) = old.attr(rw, "branch_weights") {
        new.set_attr(rw, "branch_weights", weights)?;
    }
    copy_discardable_attrs(old, new, rw)?;
    rw.erase(old)
}

#[pattern(set = ConvertToLlvm)]
fn lower_branch(op: cf::BranchOp, new: cf::BranchOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    let branch = rw.create(llvm::BrOp::build(new.dest(), new.dest_operands()))?;
    replace_branch(*op, *branch, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_conditional_branch(
    op: cf::CondBranchOp,
    new: cf::CondBranchOpAdaptor,
    rw: &mut Rewriter,
) -> Rewrite {
    let branch = rw.create(llvm::CondBrOp::build(
        new.condition(),
        new.true_dest(),
        new.true_operands(),
        new.false_dest(),
        new.false_operands(),
    ))?;
    replace_branch(*op, *branch, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_switch(op: cf::SwitchOp, new: cf::SwitchOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    let lists: Vec<Vec<Value>> = new.case_operands().map(<[_]>::to_vec).collect();
    let switch = llvm::SwitchOp::build(
        new.flag(),
        new.default_dest(),
        new.default_operands(),
        new.case_dests(),
        lists,
    );
    let switch = rw.create(switch)?;
    if let Some(cases) = op.attr(rw, "case_values") {
        let cases = lowered_literal(rw, cases)?;
        switch.set_attr(rw, "case_values", cases)?;
    }
    replace_branch(*op, *switch, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_assertion(op: cf::AssertOp, rw: &mut Rewriter) -> Rewrite {
    let text = op.attr(rw, "msg").and_then(|text| text.as_text(rw)).cloned().unwrap_or_default();
    let gap = Gap::open(rw)?;
    let failure = gap.add_block(rw, &[]);
    rw.create(llvm::CondBrOp::build(op.arg(rw), gap.rest, [], failure, []))?;

    rw.set_insert_point(InsertPoint::End(failure));
    let text = c_string(rw, text.as_bytes())?;
    call_c(rw, "puts", &[text], Type::I32)?;
    // `abort` would lose the message if the output is no terminal.
    let all_streams = emit::<llvm::ZeroOp>(rw, &[], llvm::PointerType::of(rw, 0))?;
    call_c(rw, "fflush", &[all_streams], Type::I32)?;
    run_c(rw, "abort", &[])?;
    rw.create(llvm::UnreachableOp::build())?;
    gap.close(rw);
    rw.erase(*op)
}
