//! Lowers index and ub.

use odessa::prelude::*;

use super::ConvertToLlvm;
use super::build::{compare, emit, int};
use super::elementwise::{Row, direct, rules};
use super::integers::{ceiling_signed, ceiling_unsigned, floor_signed, sign_extending, zero_extending};
use crate::llvm::{self, intrinsics};
use crate::{index, ub};

rules! { computing:
    index::AddOp => direct::<llvm::AddOp>,
    index::SubOp => direct::<llvm::SubOp>,
    index::MulOp => direct::<llvm::MulOp>,
    index::DivSOp => direct::<llvm::SDivOp>,
    index::DivUOp => direct::<llvm::UDivOp>,
    index::RemSOp => direct::<llvm::SRemOp>,
    index::RemUOp => direct::<llvm::URemOp>,
    index::ShlOp => direct::<llvm::ShlOp>,
    index::ShrSOp => direct::<llvm::AShrOp>,
    index::ShrUOp => direct::<llvm::LShrOp>,
    index::AndOp => direct::<llvm::AndOp>,
    index::OrOp => direct::<llvm::OrOp>,
    index::XOrOp => direct::<llvm::XOrOp>,
    index::MaxSOp => direct::<intrinsics::SMaxOp>,
    index::MaxUOp => direct::<intrinsics::UMaxOp>,
    index::MinSOp => direct::<intrinsics::SMinOp>,
    index::MinUOp => direct::<intrinsics::UMinOp>,
    index::CeilDivSOp => ceiling_signed,
    index::CeilDivUOp => ceiling_unsigned,
    index::FloorDivSOp => floor_signed,
    index::CastSOp => sign_extending,
    index::CastUOp => zero_extending,
    index::ConstantOp => number,
    index::BoolConstantOp => number,
    index::SizeOfOp => |rw, row| int(rw, row.ty, 64),
}

fn number(rw: &mut Rewriter, row: Row) -> Result<Value> {
    let value = row.op.attr(rw, "value").and_then(|value| value.as_i64(rw));
    int(rw, row.ty, value.unwrap_or_default())
}

#[pattern(set = ConvertToLlvm)]
fn lower_comparison(op: index::CmpOp, new: index::CmpOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    let result = compare(rw, new.lhs(), same_case(op.pred(rw))?, new.rhs())?;
    rw.replace(*op, [result])
}

/// The case of `E` that has the number of `case`. The dialects number their predicates alike.
pub(super) fn same_case<E: EnumKind>(case: impl EnumKind) -> Result<E> {
    E::from_u64(case.to_u64()).ok_or_else(|| odessa::error!("has a predicate that LLVM lacks"))
}

#[pattern(set = ConvertToLlvm)]
fn lower_poison(op: ub::PoisonOp, rw: &mut Rewriter) -> Rewrite {
    let ty = rw.converted_type(op.result(rw).ty(rw))?;
    let poison = emit::<llvm::PoisonOp>(rw, &[], ty)?;
    rw.replace(*op, [poison])
}

#[pattern(set = ConvertToLlvm)]
fn lower_unreachable(op: ub::UnreachableOp, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_new(*op, llvm::UnreachableOp::build())
}
