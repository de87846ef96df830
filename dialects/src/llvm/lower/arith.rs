//! Lowers arith.

use odessa::prelude::*;
use odessa::{AttrConstraint, DenseElementsAttr, DenseResourceAttr, FloatAttr, Int, IntegerAttr, VectorType};

use super::ConvertToLlvm;
use super::build::{compare, has_field};
use super::elementwise::{Row, computing, direct, rules};
use super::index::same_case;
use super::integers::{
    ceiling_signed, ceiling_unsigned, floor_signed, full_product, sign_extending, sum_and_carry,
    zero_extending,
};
use super::narrow_floats::{extend, extend_scaled, truncate, truncate_scaled};
use super::types::lowered_type;
use crate::arith::{self, FastMath, Overflow};
use crate::llvm::{self, FastmathFlags, IntegerOverflowFlags, intrinsics};
use crate::shared::integers::Sign;

rules! { computing:
    arith::AddIOp => flagged::<llvm::AddOp>,
    arith::SubIOp => flagged::<llvm::SubOp>,
    arith::MulIOp => flagged::<llvm::MulOp>,
    arith::DivSIOp => flagged::<llvm::SDivOp>,
    arith::DivUIOp => flagged::<llvm::UDivOp>,
    arith::RemSIOp => direct::<llvm::SRemOp>,
    arith::RemUIOp => direct::<llvm::URemOp>,
    arith::ShLIOp => flagged::<llvm::ShlOp>,
    arith::ShRSIOp => flagged::<llvm::AShrOp>,
    arith::ShRUIOp => flagged::<llvm::LShrOp>,
    arith::AndIOp => direct::<llvm::AndOp>,
    arith::OrIOp => direct::<llvm::OrOp>,
    arith::XOrIOp => direct::<llvm::XOrOp>,
    arith::MaxSIOp => direct::<intrinsics::SMaxOp>,
    arith::MaxUIOp => direct::<intrinsics::UMaxOp>,
    arith::MinSIOp => direct::<intrinsics::SMinOp>,
    arith::MinUIOp => direct::<intrinsics::UMinOp>,
    arith::CeilDivSIOp => ceiling_signed,
    arith::CeilDivUIOp => ceiling_unsigned,
    arith::FloorDivSIOp => floor_signed,
    arith::AddUIExtendedOp => sum_and_carry,
    arith::MulSIExtendedOp => |rw, row| full_product(rw, row, Sign::Signed),
    arith::MulUIExtendedOp => |rw, row| full_product(rw, row, Sign::Unsigned),

    arith::NegFOp => flagged::<llvm::FNegOp>,
    arith::AddFOp => flagged::<llvm::FAddOp>,
    arith::SubFOp => flagged::<llvm::FSubOp>,
    arith::MulFOp => flagged::<llvm::FMulOp>,
    arith::DivFOp => flagged::<llvm::FDivOp>,
    arith::RemFOp => flagged::<llvm::FRemOp>,
    arith::MaximumFOp => flagged::<intrinsics::MaximumOp>,
    arith::MinimumFOp => flagged::<intrinsics::MinimumOp>,
    arith::MaxNumFOp => flagged::<intrinsics::MaxNumOp>,
    arith::MinNumFOp => flagged::<intrinsics::MinNumOp>,

    arith::ExtSIOp => direct::<llvm::SExtOp>,
    arith::ExtUIOp => direct::<llvm::ZExtOp>,
    arith::TruncIOp => flagged::<llvm::TruncOp>,
    arith::SIToFPOp => direct::<llvm::SiToFpOp>,
    arith::UIToFPOp => direct::<llvm::UiToFpOp>,
    arith::FPToSIOp => direct::<llvm::FpToSiOp>,
    arith::FPToUIOp => direct::<llvm::FpToUiOp>,
    arith::IndexCastOp => |rw, row| index_cast(rw, row, sign_extending),
    arith::IndexCastUIOp => |rw, row| index_cast(rw, row, zero_extending),
}

rules! { on_bits:
    arith::SelectOp => direct::<llvm::SelectOp>,
    arith::BitcastOp => reinterpret,
    arith::ExtFOp => extend,
    arith::TruncFOp => truncate,
    arith::ScalingExtFOp => extend_scaled,
    arith::ScalingTruncFOp => truncate_scaled,
}

/// The rule that makes an `O` of the same operands and flags.
pub(super) fn flagged<O: OpKind>(rw: &mut Rewriter, row: Row) -> Result<Value> {
    let result = direct::<O>(rw, row)?;
    copy_flags(row.op, result, rw).map(|()| result)
}

/// Gives the op that defines `result` those flags of `from` that it can have.
fn copy_flags(from: Op, result: Value, ir: &mut Ir) -> Result {
    let Some(to) = result.defining_op(ir) else { return Ok(()) };
    let mut flags = Vec::new();
    for (name, value) in from.inherent_attrs(ir) {
        if let Some(fast) = FastMath::read(ir, value) {
            flags.push(("fastmathFlags", FastmathFlags::write(ir, fast_math(fast))?));
        } else if let Some(overflow) = Overflow::read(ir, value) {
            flags.push((name, IntegerOverflowFlags::write(ir, same_case(overflow)?)?));
        } else if name == "isExact" {
            flags.push((name, value));
        }
    }
    flags.retain(|(name, _)| has_field(to, name.as_bytes(), ir));
    flags.into_iter().try_for_each(|(name, value)| to.set_attr(ir, name, value))
}

fn fast_math(flags: FastMath) -> FastmathFlags {
    let twins = [
        (FastMath::Reassoc, FastmathFlags::Reassoc),
        (FastMath::Nnan, FastmathFlags::Nnan),
        (FastMath::Ninf, FastmathFlags::Ninf),
        (FastMath::Nsz, FastmathFlags::Nsz),
        (FastMath::Arcp, FastmathFlags::Arcp),
        (FastMath::Contract, FastmathFlags::Contract),
        (FastMath::Afn, FastmathFlags::Afn),
    ];
    let set = twins.into_iter().filter(|&(flag, _)| flags.contains(flag));
    set.fold(FastmathFlags::None, |all, (_, flag)| all | flag)
}

fn index_cast(rw: &mut Rewriter, row: Row, resize: fn(&mut Rewriter, Row) -> Result<Value>) -> Result<Value> {
    let is_memref = row.op.result_types(rw).any(|ty| ty.is_memref(rw));
    ensure!(!is_memref, "can't be lowered for a memref, whose elements would have to be copied");
    resize(rw, row)
}

fn reinterpret(rw: &mut Rewriter, row: Row) -> Result<Value> {
    let [source] = row.first();
    if source.ty(rw) == row.ty { Ok(source) } else { direct::<llvm::BitcastOp>(rw, row) }
}

#[pattern(set = ConvertToLlvm)]
fn lower_cmpi(op: arith::CmpIOp, rw: &mut Rewriter) -> Rewrite {
    let predicate = same_case(op.predicate(rw))?;
    computing(*op, rw, |rw, row| compare(rw, row.operands[0], predicate, row.operands[1]))
}

#[pattern(set = ConvertToLlvm)]
fn lower_cmpf(op: arith::CmpFOp, rw: &mut Rewriter) -> Rewrite {
    let predicate: llvm::FCmpPredicate = same_case(op.predicate(rw))?;
    let flags = fast_math(op.fastmath(rw));
    computing(*op, rw, |rw, row| {
        rw.value(llvm::FCmpOp::build(predicate, row.operands[0], row.operands[1]).fastmath_flags(flags))
    })
}

#[pattern(set = ConvertToLlvm)]
fn lower_constant(op: arith::ConstantOp, rw: &mut Rewriter) -> Rewrite {
    let ty = rw.converted_type(op.result(rw).ty(rw))?;
    let value = lowered_literal(rw, op.value(rw))?;
    rw.replace_with_new(*op, llvm::ConstantOp::build(value).res(ty))
}

/// The same bits, as numbers of the types that LLVM has.
pub(super) fn lowered_literal(cx: &Context, value: Attribute) -> Result<Attribute> {
    if let Some(IntegerAttr { ty, value }) = value.get(cx) {
        Attribute::new(cx, IntegerAttr { ty: lowered_type(cx, *ty)?, value: value.clone() })
    } else if let Some(&FloatAttr { ty, value: number }) = value.get(cx) {
        let lowered = lowered_type(cx, ty)?;
        let bits = Int::from_u128(number.format().width(), number.to_bits());
        if lowered == ty { Ok(value) } else { Attribute::new(cx, IntegerAttr { ty: lowered, value: bits }) }
    } else if let Some(dense) = value.get::<DenseElementsAttr>(cx) {
        let ty = lowered_elements(cx, dense.ty)?;
        if ty == dense.ty {
            Ok(value)
        } else {
            Attribute::new(cx, DenseElementsAttr { ty, data: dense.data.clone() })
        }
    } else if let Some(stored) = value.get::<DenseResourceAttr>(cx) {
        Attribute::new(cx, DenseResourceAttr { ty: lowered_elements(cx, stored.ty)?, ..stored.clone() })
    } else {
        Ok(value)
    }
}

/// The shaped type of the same numbers. A complex number stays, since elements can't be structs.
fn lowered_elements(cx: &Context, shaped: Type) -> Result<Type> {
    let element = shaped.element_type_or_self(cx);
    if !element.is_scalar(cx) {
        Ok(shaped)
    } else if shaped.get::<VectorType>(cx).is_some_and(|vector| vector.shape.len() <= 1) {
        lowered_type(cx, shaped)
    } else {
        shaped.with_element_type(cx, lowered_type(cx, element)?)
    }
}
