//! Conversions between floats, beyond those that LLVM has: other roundings, and formats of 8 bits or fewer.
//!
//! Such a format comes as an integer of its bits. It has few values, so a table of them serves in both directions.

use odessa::prelude::*;
use odessa::{AttrConstraint, Float, FloatFormat, Int, Rounding};

use super::build::{
    advance, binary, compare_floats, compare_to, constant, emit, float, int, integers_like, load, resize,
    select, unary, width, with_int,
};
use super::elementwise::{Row, by_lanes, direct};
use super::runtime::constant_global;
use super::types::array_of;
use crate::arith::RoundingMode;
use crate::llvm::FCmpPredicate::{Oeq, Oge, Ogt, Olt, Uno};
use crate::llvm::ICmpPredicate::{Ne, Sge, Slt};
use crate::llvm::intrinsics::{FAbsOp, UMinOp};
use crate::llvm::{
    AddOp, AndOp, BitcastOp, FAddOp, FDivOp, FMulOp, FSubOp, FpExtOp, FpTruncOp, LShrOp, OrOp, SubOp, XOrOp,
};
use crate::shared::integers::Sign::Unsigned;

/// The bits of an `f32` below its exponent.
const F32_FRACTION_BITS: i64 = 23;

fn format_of(cx: &Context, ty: Type) -> Result<FloatFormat> {
    ty.element_type_or_self(cx).float_format(cx).ok_or_else(|| odessa::error!("needs floats, but has {ty}"))
}

fn operand_format(op: Op, position: usize, ir: &Ir) -> Result<FloatFormat> {
    format_of(ir, op.operands(ir)[position].ty(ir))
}

fn result_format(op: Op, ir: &Ir) -> Result<FloatFormat> {
    format_of(ir, op.results(ir)[0].ty(ir))
}

fn is_narrow(format: FloatFormat) -> bool {
    format.width() <= 8
}

fn rounding(op: Op, ir: &Ir) -> RoundingMode {
    let mode = op.attr(ir, "roundingmode").and_then(|mode| RoundingMode::read(ir, mode));
    mode.unwrap_or(RoundingMode::ToNearestEven)
}

pub(super) fn extend(rw: &mut Rewriter, row: Row) -> Result<Value> {
    if is_narrow(operand_format(row.op, 0, rw)?) {
        convert_lanes(rw, row)
    } else {
        direct::<FpExtOp>(rw, row)
    }
}

pub(super) fn truncate(rw: &mut Rewriter, row: Row) -> Result<Value> {
    match rounding(row.op, rw) {
        _ if is_narrow(result_format(row.op, rw)?) => convert_lanes(rw, row),
        RoundingMode::ToNearestEven => direct::<FpTruncOp>(rw, row),
        mode => truncate_directed(rw, row.operands[0], row.ty, mode),
    }
}

fn convert_lanes(rw: &mut Rewriter, row: Row) -> Result<Value> {
    by_lanes(rw, row, |rw, lane| {
        let source = widen(rw, lane.operands[0], operand_format(lane.op, 0, rw)?)?;
        as_result(rw, source, lane)
    })
}

pub(super) fn extend_scaled(rw: &mut Rewriter, row: Row) -> Result<Value> {
    by_lanes(rw, row, scaled::<FMulOp>)
}

pub(super) fn truncate_scaled(rw: &mut Rewriter, row: Row) -> Result<Value> {
    by_lanes(rw, row, scaled::<FDivOp>)
}

/// Only the exponent of a scale counts, so scaling is exact and the result is rounded once.
fn scaled<Apply: OpKind>(rw: &mut Rewriter, lane: Row) -> Result<Value> {
    let [source, mut scale] = lane.first();
    let source = widen(rw, source, operand_format(lane.op, 0, rw)?)?;
    let scale_format = operand_format(lane.op, 1, rw)?;
    if scale_format != FloatFormat::F8E8M0FNU {
        let wide = widen(rw, scale, scale_format)?;
        scale = exponent_bits(rw, wide)?;
    }
    let scale = widen(rw, scale, FloatFormat::F8E8M0FNU)?;
    let scale = resize_float(rw, scale, source.ty(rw))?;
    let result = binary::<Apply>(rw, source, scale)?;
    as_result(rw, result, lane)
}

/// A scalar of any format as an `f64`, or as it is if it is wider.
fn widen(rw: &mut Rewriter, value: Value, format: FloatFormat) -> Result<Value> {
    if is_narrow(format) {
        let code = resize(rw, value, Type::I64, Unsigned)?;
        let values = (0..1 << format.width()).map(|bits| Float::from_bits(format, bits).to_f64()).collect();
        look_up(rw, &format!("__{}_values", format.name()), values, code)
    } else if format.width() < 64 {
        emit::<FpExtOp>(rw, &[value], Type::F64)
    } else {
        Ok(value)
    }
}

fn as_result(rw: &mut Rewriter, value: Value, lane: Row) -> Result<Value> {
    let format = result_format(lane.op, rw)?;
    let mode = rounding(lane.op, rw);
    if format == FloatFormat::F8E8M0FNU {
        exponent_bits(rw, value)
    } else if is_narrow(format) {
        ensure!(
            mode == RoundingMode::ToNearestEven,
            "can be lowered for {} only if it rounds to the nearest",
            format.name()
        );
        nearest_code(rw, value, format)
    } else if mode == RoundingMode::ToNearestEven || format.width() >= width(rw, value.ty(rw)) {
        resize_float(rw, value, lane.ty)
    } else {
        truncate_directed(rw, value, lane.ty, mode)
    }
}

fn resize_float(rw: &mut Rewriter, value: Value, ty: Type) -> Result<Value> {
    match width(rw, value.ty(rw)).cmp(&width(rw, ty)) {
        std::cmp::Ordering::Less => emit::<FpExtOp>(rw, &[value], ty),
        std::cmp::Ordering::Equal => Ok(value),
        std::cmp::Ordering::Greater => emit::<FpTruncOp>(rw, &[value], ty),
    }
}

fn exponent_bits(rw: &mut Rewriter, value: Value) -> Result<Value> {
    let single = resize_float(rw, value, Type::F32)?;
    let bits = emit::<BitcastOp>(rw, &[single], Type::I32)?;
    let exponent = with_int::<LShrOp>(rw, bits, F32_FRACTION_BITS)?;
    resize(rw, exponent, Type::I8, Unsigned)
}

fn look_up(rw: &mut Rewriter, name: &str, values: Vec<f64>, index: Value) -> Result<Value> {
    let length = values.len() as i64;
    let table =
        Attribute::dense(rw, Type::tensor(rw, [length], Type::F64)?, values.into_iter().map(Float::from))?;
    let table = constant_global(rw, name, array_of(rw, &[length.into()], Type::F64)?, table)?;
    let address = advance(rw, table, Type::F64, index)?;
    load(rw, address, Type::F64)
}

/// The bits of the value of `format` that is nearest to `value`, by a binary search of those that aren't negative.
fn nearest_code(rw: &mut Rewriter, value: Value, format: FloatFormat) -> Result<Value> {
    let sign_bit = 1 << (format.width() - 1);
    let largest = Float::largest(format, false).to_bits() as i64;
    let value_of = |code: i64| Float::from_bits(format, code as u128).to_f64();
    // One more step lies past the largest value. What rounds to it overflows.
    let overflow = 2.0 * value_of(largest) - value_of(largest - 1);
    let steps: Vec<f64> = (0..=largest).map(value_of).chain([overflow]).collect();
    let step = |rw: &mut Rewriter, code: Value| {
        let step = look_up(rw, &format!("__{}_steps", format.name()), steps.clone(), code)?;
        resize_float(rw, step, value.ty(rw))
    };

    let size = unary::<FAbsOp>(rw, value)?;
    let mut below = int(rw, Type::I64, 0)?;
    for bit in (0..format.width() - 1).rev() {
        let further = with_int::<OrOp>(rw, below, 1 << bit)?;
        let further = with_int::<UMinOp>(rw, further, largest)?;
        let bound = step(rw, further)?;
        let is_reached = compare_floats(rw, size, Oge, bound)?;
        below = select(rw, is_reached, further, below)?;
    }
    let above = with_int::<AddOp>(rw, below, 1)?;
    let [low, high] = [step(rw, below)?, step(rw, above)?];
    let bounds = binary::<FAddOp>(rw, low, high)?;
    let twice = binary::<FAddOp>(rw, size, size)?;
    let is_past_middle = compare_floats(rw, twice, Ogt, bounds)?;
    let is_tie = compare_floats(rw, twice, Oeq, bounds)?;
    let is_odd = resize(rw, below, Type::I1, Unsigned)?;
    let is_odd_tie = binary::<AndOp>(rw, is_tie, is_odd)?;
    let goes_up = binary::<OrOp>(rw, is_past_middle, is_odd_tie)?;
    let code = select(rw, goes_up, above, below)?;

    // The formats differ in what they make of a zero's sign, of an overflow and of NaN.
    let bits_of = |number: f64| Float::from(number).convert(format, Rounding::NearestEven).0.to_bits() as i64;
    let is_negative = has_sign(rw, value)?;
    let is_nonzero = compare_to(rw, code, Ne, 0)?;
    let overflows = compare_to(rw, code, Sge, largest + 1)?;
    let is_nan = compare_floats(rw, value, Uno, value)?;
    let signed = |rw: &mut Rewriter, number: f64| {
        let [minus, plus] = [int(rw, Type::I64, bits_of(-number))?, int(rw, Type::I64, bits_of(number))?];
        select(rw, is_negative, minus, plus)
    };
    let negated = with_int::<OrOp>(rw, code, sign_bit)?;
    let mut bits = select(rw, is_negative, negated, code)?;
    let zero = signed(rw, 0.0)?;
    bits = select(rw, is_nonzero, bits, zero)?;
    let too_large = signed(rw, f64::MAX)?;
    bits = select(rw, overflows, too_large, bits)?;
    let nan = int(rw, Type::I64, Float::nan(format).map_or(0, |nan| nan.to_bits() as i64))?;
    bits = select(rw, is_nan, nan, bits)?;
    resize(rw, bits, Type::integer(rw, format.width()), Unsigned)
}

fn has_sign(rw: &mut Rewriter, value: Value) -> Result<Value> {
    let ty = value.ty(rw);
    let bits = emit::<BitcastOp>(rw, &[value], integers_like(rw, ty, width(rw, ty))?)?;
    compare_to(rw, bits, Slt, 0)
}

/// Rounds to the nearest, and then goes one value back or on where that was the wrong way.
fn truncate_directed(rw: &mut Rewriter, value: Value, ty: Type, mode: RoundingMode) -> Result<Value> {
    ensure!(width(rw, ty) != 80, "can be lowered for 'f80' only if it rounds to the nearest");
    let wide = value.ty(rw);
    let integers = integers_like(rw, ty, width(rw, ty))?;
    let nearest = emit::<FpTruncOp>(rw, &[value], ty)?;
    let bits = emit::<BitcastOp>(rw, &[nearest], integers)?;
    let size_of = |rw: &mut Rewriter, narrow: Value| {
        let widened = emit::<FpExtOp>(rw, &[narrow], wide)?;
        unary::<FAbsOp>(rw, widened)
    };
    let exact = unary::<FAbsOp>(rw, value)?;
    let rounded = size_of(rw, nearest)?;
    let fell_short = compare_floats(rw, rounded, Olt, exact)?;
    let went_past = compare_floats(rw, rounded, Ogt, exact)?;
    let outer_bits = with_int::<AddOp>(rw, bits, 1)?;
    let inner_bits = with_int::<SubOp>(rw, bits, 1)?;

    let zero = float(rw, wide, 0.0)?;
    let goes_outwards = match mode {
        RoundingMode::Upward => compare_floats(rw, value, Ogt, zero)?,
        RoundingMode::Downward => compare_floats(rw, value, Olt, zero)?,
        RoundingMode::TowardZero => constant(rw, went_past.ty(rw), Int::from_bool(false))?,
        RoundingMode::ToNearestEven | RoundingMode::ToNearestAway => {
            let outer = emit::<BitcastOp>(rw, &[outer_bits], ty)?;
            let outer = size_of(rw, outer)?;
            let from_inner = binary::<FSubOp>(rw, exact, rounded)?;
            let to_outer = binary::<FSubOp>(rw, outer, exact)?;
            let is_tie = compare_floats(rw, from_inner, Oeq, to_outer)?;
            binary::<OrOp>(rw, is_tie, went_past)?
        }
    };
    let goes_inwards = with_int::<XOrOp>(rw, goes_outwards, -1)?;
    let must_go_on = binary::<AndOp>(rw, fell_short, goes_outwards)?;
    let must_go_back = binary::<AndOp>(rw, went_past, goes_inwards)?;
    let bits = select(rw, must_go_on, outer_bits, bits)?;
    let bits = select(rw, must_go_back, inner_bits, bits)?;
    emit::<BitcastOp>(rw, &[bits], ty)
}
