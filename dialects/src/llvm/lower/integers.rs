//! The operations on integers that LLVM lacks, and that arith and index share.

use odessa::prelude::*;

use super::build::{binary, compare, compare_to, integers_like, resize, width, with_int};
use super::elementwise::Row;
use crate::llvm::ICmpPredicate::{Ne, Sge, Slt, Ult};
use crate::llvm::{AShrOp, ICmpPredicate};
use crate::llvm::{AddOp, AndOp, LShrOp, MulOp, OrOp, SDivOp, SRemOp, ShlOp, SubOp, UDivOp, URemOp, XOrOp};
use crate::shared::integers::Sign::{self, Signed, Unsigned};

/// The widest multiplication that back ends are sure to have.
const MAX_PRODUCT_WIDTH: u32 = 128;

pub(super) fn sign_extending(rw: &mut Rewriter, row: Row) -> Result<Value> {
    resize(rw, row.operands[0], row.ty, Signed)
}

pub(super) fn zero_extending(rw: &mut Rewriter, row: Row) -> Result<Value> {
    resize(rw, row.operands[0], row.ty, Unsigned)
}

pub(super) fn ceiling_unsigned(rw: &mut Rewriter, row: Row) -> Result<Value> {
    let [left, right] = row.first();
    let quotient = binary::<UDivOp>(rw, left, right)?;
    let remainder = binary::<URemOp>(rw, left, right)?;
    let is_inexact = compare_to(rw, remainder, Ne, 0)?;
    let step = resize(rw, is_inexact, row.ty, Unsigned)?;
    binary::<AddOp>(rw, quotient, step)
}

pub(super) fn ceiling_signed(rw: &mut Rewriter, row: Row) -> Result<Value> {
    divide_away::<AddOp>(rw, row, Sge)
}

pub(super) fn floor_signed(rw: &mut Rewriter, row: Row) -> Result<Value> {
    divide_away::<SubOp>(rw, row, Slt)
}

/// Divides, and takes a `Step` from zero if there is a remainder and the true quotient's sign passes `side`.
fn divide_away<Step: OpKind>(rw: &mut Rewriter, row: Row, side: ICmpPredicate) -> Result<Value> {
    let [left, right] = row.first();
    let quotient = binary::<SDivOp>(rw, left, right)?;
    let remainder = binary::<SRemOp>(rw, left, right)?;
    let is_inexact = compare_to(rw, remainder, Ne, 0)?;
    let sign = binary::<XOrOp>(rw, left, right)?;
    let is_on_side = compare_to(rw, sign, side, 0)?;
    let must_step = binary::<AndOp>(rw, is_inexact, is_on_side)?;
    let step = resize(rw, must_step, row.ty, Unsigned)?;
    binary::<Step>(rw, quotient, step)
}

pub(super) fn sum_and_carry(rw: &mut Rewriter, row: Row) -> Result<[Value; 2]> {
    let [left, right] = row.first();
    let sum = binary::<AddOp>(rw, left, right)?;
    Ok([sum, compare(rw, sum, Ult, left)?])
}

/// The lower and the upper half of a product.
pub(super) fn full_product(rw: &mut Rewriter, row: Row, sign: Sign) -> Result<[Value; 2]> {
    let [left, right] = row.first();
    let bits = width(rw, row.ty);
    let low = binary::<MulOp>(rw, left, right)?;
    let is_long = (MAX_PRODUCT_WIDTH / 2 + 1..=MAX_PRODUCT_WIDTH).contains(&bits);
    ensure!(
        bits <= odessa::IntegerType::MAX_WIDTH / 2,
        "can't be lowered: its product is too wide for a type"
    );
    let wide = integers_like(rw, row.ty, if is_long { MAX_PRODUCT_WIDTH } else { 2 * bits })?;
    let left = resize(rw, left, wide, sign)?;
    let right = resize(rw, right, wide, sign)?;
    let product = binary::<MulOp>(rw, left, right)?;
    let high = if !is_long {
        with_int::<LShrOp>(rw, product, bits.into())?
    } else if bits == MAX_PRODUCT_WIDTH {
        upper_product(rw, left, right, sign)?
    } else {
        let upper = upper_product(rw, left, right, sign)?;
        let upper = with_int::<ShlOp>(rw, upper, (MAX_PRODUCT_WIDTH - bits).into())?;
        let lower = with_int::<LShrOp>(rw, product, bits.into())?;
        binary::<OrOp>(rw, upper, lower)?
    };
    Ok([low, resize(rw, high, row.ty, sign)?])
}

/// The bits of a product above [`MAX_PRODUCT_WIDTH`], by long multiplication with two digits.
fn upper_product(rw: &mut Rewriter, left: Value, right: Value, sign: Sign) -> Result<Value> {
    let [left_low, left_high] = digits(rw, left)?;
    let [right_low, right_high] = digits(rw, right)?;
    let lowest = binary::<MulOp>(rw, left_low, right_low)?;
    let [_, carry] = digits(rw, lowest)?;
    let middle = multiply_add(rw, left_high, right_low, carry)?;
    let [middle_low, middle_high] = digits(rw, middle)?;
    let crossed = multiply_add(rw, left_low, right_high, middle_low)?;
    let [_, carry] = digits(rw, crossed)?;
    let highest = multiply_add(rw, left_high, right_high, middle_high)?;
    let mut upper = binary::<AddOp>(rw, highest, carry)?;
    if sign == Signed {
        // Read as unsigned, a negative factor has added the other factor once too often.
        for (factor, other) in [(left, right), (right, left)] {
            let mask = with_int::<AShrOp>(rw, factor, (MAX_PRODUCT_WIDTH - 1).into())?;
            let excess = binary::<AndOp>(rw, mask, other)?;
            upper = binary::<SubOp>(rw, upper, excess)?;
        }
    }
    Ok(upper)
}

fn digits(rw: &mut Rewriter, value: Value) -> Result<[Value; 2]> {
    let half = i64::from(MAX_PRODUCT_WIDTH / 2);
    let shifted = with_int::<ShlOp>(rw, value, half)?;
    Ok([with_int::<LShrOp>(rw, shifted, half)?, with_int::<LShrOp>(rw, value, half)?])
}

fn multiply_add(rw: &mut Rewriter, left: Value, right: Value, addend: Value) -> Result<Value> {
    let product = binary::<MulOp>(rw, left, right)?;
    binary::<AddOp>(rw, product, addend)
}
