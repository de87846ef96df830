//! Lowers math: to an intrinsic where LLVM has one, and else to a call of the C library.

use odessa::FloatFormat;
use odessa::prelude::*;

use super::arith::flagged;
use super::build::{binary, compare_to, emit, float, int, resize, select, width, with_int};
use super::elementwise::{Row, by_lanes, direct, rules};
use super::flow::while_loop;
use super::runtime::call_c;
use crate::llvm::ICmpPredicate::{Ne, Slt, Ugt};
use crate::llvm::{self, intrinsics as intr};
use crate::math;
use crate::shared::integers::Sign::Unsigned;

/// The classes of floats, as `llvm.intr.is.fpclass` numbers them.
const NAN: i32 = 0b00_0000_0011;
const INFINITE: i32 = 0b10_0000_0100;
const NORMAL: i32 = 0b01_0000_1000;
const FINITE: i32 = 0b01_1111_1000;

rules! { computing:
    math::AbsFOp => flagged::<intr::FAbsOp>,
    math::AcosOp => flagged::<intr::ACosOp>,
    math::AsinOp => flagged::<intr::ASinOp>,
    math::AtanOp => flagged::<intr::ATanOp>,
    math::Atan2Op => flagged::<intr::ATan2Op>,
    math::CeilOp => flagged::<intr::FCeilOp>,
    math::CopySignOp => flagged::<intr::CopySignOp>,
    math::CosOp => flagged::<intr::CosOp>,
    math::CoshOp => flagged::<intr::CoshOp>,
    math::ExpOp => flagged::<intr::ExpOp>,
    math::Exp2Op => flagged::<intr::Exp2Op>,
    math::FloorOp => flagged::<intr::FFloorOp>,
    math::FmaOp => flagged::<intr::FmaOp>,
    math::LogOp => flagged::<intr::LogOp>,
    math::Log10Op => flagged::<intr::Log10Op>,
    math::Log2Op => flagged::<intr::Log2Op>,
    math::PowFOp => flagged::<intr::PowOp>,
    math::RoundOp => flagged::<intr::RoundOp>,
    math::RoundEvenOp => flagged::<intr::RoundEvenOp>,
    math::SinOp => flagged::<intr::SinOp>,
    math::SinhOp => flagged::<intr::SinhOp>,
    math::SqrtOp => flagged::<intr::SqrtOp>,
    math::TanOp => flagged::<intr::TanOp>,
    math::TanhOp => flagged::<intr::TanhOp>,
    math::TruncOp => flagged::<intr::FTruncOp>,
    math::CtPopOp => direct::<intr::CtPopOp>,

    math::AcoshOp => from_library,
    math::AsinhOp => from_library,
    math::AtanhOp => from_library,
    math::CbrtOp => from_library,
    math::ErfOp => from_library,
    math::ErfcOp => from_library,
    math::ExpM1Op => from_library,
    math::Log1pOp => from_library,

    math::AbsIOp => |rw, row| rw.value(intr::AbsOp::build(row.operands[0], false).res(row.ty)),
    math::CountLeadingZerosOp => |rw, row| rw.value(intr::CountLeadingZerosOp::build(row.operands[0], false)),
    math::CountTrailingZerosOp => |rw, row| rw.value(intr::CountTrailingZerosOp::build(row.operands[0], false)),
    math::IsFiniteOp => |rw, row| is_in(rw, row, FINITE),
    math::IsInfOp => |rw, row| is_in(rw, row, INFINITE),
    math::IsNaNOp => |rw, row| is_in(rw, row, NAN),
    math::IsNormalOp => |rw, row| is_in(rw, row, NORMAL),
    math::SincosOp => |rw, row| Ok([flagged::<intr::SinOp>(rw, row)?, flagged::<intr::CosOp>(rw, row)?]),
    math::RsqrtOp => reciprocal_root,
    math::ClampFOp => clamp,
    math::IPowIOp => |rw, row| by_lanes(rw, row, integer_power),
    math::FPowIOp => |rw, row| by_lanes(rw, row, float_power),
}

fn is_in(rw: &mut Rewriter, row: Row, classes: i32) -> Result<Value> {
    rw.value(intr::IsFpClassOp::build(row.operands[0], classes).res(row.ty))
}

/// Calls the C function that has the op's name.
fn from_library(rw: &mut Rewriter, row: Row) -> Result<Value> {
    by_lanes(rw, row, |rw, lane| {
        let (suffix, ty) = match lane.ty.float_format(rw) {
            Some(FloatFormat::F64) => ("", lane.ty),
            Some(FloatFormat::F80) => ("l", lane.ty),
            Some(FloatFormat::F128) => ("f128", lane.ty),
            _ => ("f", Type::F32),
        };
        let name = lane.op.name(rw).replace("math.", "") + suffix;
        if ty == lane.ty {
            return call_c(rw, &name, lane.operands, ty);
        }
        let wide = emit::<llvm::FpExtOp>(rw, lane.operands, ty)?;
        let result = call_c(rw, &name, &[wide], ty)?;
        emit::<llvm::FpTruncOp>(rw, &[result], lane.ty)
    })
}

fn reciprocal_root(rw: &mut Rewriter, row: Row) -> Result<Value> {
    let root = flagged::<intr::SqrtOp>(rw, row)?;
    let one = float(rw, row.ty, 1.0)?;
    flagged::<llvm::FDivOp>(rw, Row { operands: &[one, root], ..row })
}

fn clamp(rw: &mut Rewriter, row: Row) -> Result<Value> {
    let [value, min, max] = row.first();
    let capped = flagged::<intr::MinimumOp>(rw, Row { operands: &[value, max], ..row })?;
    flagged::<intr::MaximumOp>(rw, Row { operands: &[capped, min], ..row })
}

/// Under a negative exponent, only 1 and -1 have a power that isn't rounded to 0.
fn integer_power(rw: &mut Rewriter, lane: Row) -> Result<Value> {
    let [base, exponent] = lane.first();
    let one = int(rw, lane.ty, 1)?;
    let power = by_squaring::<llvm::MulOp>(rw, one, base, exponent)?;
    let size = rw.value(intr::AbsOp::build(base, false).res(lane.ty))?;
    let is_large = compare_to(rw, size, Ugt, 1)?;
    let is_negative = compare_to(rw, exponent, Slt, 0)?;
    let vanishes = binary::<llvm::AndOp>(rw, is_large, is_negative)?;
    let zero = int(rw, lane.ty, 0)?;
    select(rw, vanishes, zero, power)
}

fn float_power(rw: &mut Rewriter, lane: Row) -> Result<Value> {
    let [base, exponent] = lane.first();
    if exponent.ty(rw) == Type::I32 {
        return flagged::<intr::PowIOp>(rw, lane);
    }
    let one = float(rw, lane.ty, 1.0)?;
    let size = rw.value(intr::AbsOp::build(exponent, false).res(exponent.ty(rw)))?;
    let power = by_squaring::<llvm::FMulOp>(rw, one, base, size)?;
    let reciprocal = binary::<llvm::FDivOp>(rw, one, power)?;
    let is_negative = compare_to(rw, exponent, Slt, 0)?;
    select(rw, is_negative, reciprocal, power)
}

/// `base` to the power of `exponent`, which is read as unsigned.
fn by_squaring<Multiply: OpKind>(
    rw: &mut Rewriter,
    one: Value,
    base: Value,
    exponent: Value,
) -> Result<Value> {
    // A single bit can't be shifted by one.
    let exponent =
        if width(rw, exponent.ty(rw)) == 1 { resize(rw, exponent, Type::I8, Unsigned)? } else { exponent };
    let [power, ..] = while_loop(
        rw,
        [one, base, exponent],
        |rw, [_, _, rest]| compare_to(rw, rest, Ne, 0),
        |rw, [power, square, rest]| {
            let is_odd = resize(rw, rest, Type::I1, Unsigned)?;
            let product = binary::<Multiply>(rw, power, square)?;
            let power = select(rw, is_odd, product, power)?;
            Ok([power, binary::<Multiply>(rw, square, square)?, with_int::<llvm::LShrOp>(rw, rest, 1)?])
        },
    )?;
    Ok(power)
}
