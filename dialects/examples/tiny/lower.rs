//! The lowering. Each op becomes one of `arith`, which `--convert-to-llvm` lowers in turn.

use odessa::prelude::*;
use odessa_dialects::arith::{AddIOp, CmpIOp, CmpIPredicate, ConstantOp, MulIOp, SelectOp};
use odessa_dialects::llvm::lower::ConvertToLlvm;

use crate::dialect::{AddOp, IfOp, LessOp, MulOp, NumberOp};

#[pattern(set = ConvertToLlvm)]
fn lower_number(op: NumberOp, rw: &mut Rewriter) -> Rewrite {
    let number = op.value(rw);
    let constant = ConstantOp::int(rw, Type::I64, number)?;
    rw.replace(*op, [constant])
}

#[pattern(set = ConvertToLlvm)]
fn lower_add(op: AddOp, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_new(*op, AddIOp::build(op.lhs(rw), op.rhs(rw)))
}

#[pattern(set = ConvertToLlvm)]
fn lower_mul(op: MulOp, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_new(*op, MulIOp::build(op.lhs(rw), op.rhs(rw)))
}

#[pattern(set = ConvertToLlvm)]
fn lower_less(op: LessOp, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_new(*op, CmpIOp::build(CmpIPredicate::Slt, op.lhs(rw), op.rhs(rw)))
}

#[pattern(set = ConvertToLlvm)]
fn lower_if(op: IfOp, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_new(*op, SelectOp::build(op.condition(rw), op.yes(rw), op.no(rw)))
}
