//! Integers of a fixed width, as LLVM's `APInt` has them.
//!
//! Each operation reads the bits as mathematical integers, computes exactly, and wraps the result to the width. That
//! is done in `i128` for up to 64 bits, and in `BigInt` beyond.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, BigUint};

/// A pattern of `width` bits. It has no sign: each operation says how it reads the bits.
///
/// Up to 64 bits need no allocation. An operation on two integers gives the width of the first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    bits: Bits,
}

/// The width alone chooses the variant, and the bits above the width are zero.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bits {
    Small(u64),
    Big(Box<BigUint>),
}

/// Evaluates `$exact` on the operands as mathematical integers; gives the wrapped result and
/// whether wrapping changed it.
macro_rules! exact {
    ($lhs:ident, $rhs:ident, $signed:expr, |$a:ident, $b:ident| $exact:expr) => {
        match ($lhs.narrow($signed), $rhs.narrow($signed)) {
            (Some($a), Some($b)) => {
                let exact: i128 = $exact;
                let wrapped = Int::from_i128($lhs.width, exact);
                let overflow = wrapped.narrow($signed) != Some(exact);
                (wrapped, overflow)
            }
            _ => {
                let $a = $lhs.to_big($signed);
                let $b = $rhs.to_big($signed);
                let exact: BigInt = $exact;
                let wrapped = Int::from_big($lhs.width, exact.clone());
                let overflow = wrapped.to_big($signed) != exact;
                (wrapped, overflow)
            }
        }
    };
}

/// Making and reading.
impl Int {
    /// The low `width` bits of `value`, extended by its sign.
    pub fn new(width: u32, value: i64) -> Int {
        Int::from_i128(width, value.into())
    }

    /// The low `width` bits of `value`, extended by its sign.
    pub fn from_i128(width: u32, value: i128) -> Int {
        if width <= 64 { Int::small(width, value as u64) } else { Int::from_big(width, value.into()) }
    }

    /// The low `width` bits of `value`, extended by zeros.
    pub fn from_u128(width: u32, value: u128) -> Int {
        if width <= 64 { Int::small(width, value as u64) } else { Int::from_big(width, value.into()) }
    }

    /// One bit.
    pub fn from_bool(value: bool) -> Int {
        Int::small(1, value.into())
    }

    /// The low `width` bits of little-endian bytes.
    pub fn from_le_bytes(width: u32, bytes: &[u8]) -> Int {
        if width <= 64 {
            Int::small(width, bytes.iter().take(8).rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
        } else {
            Int::from_big(width, BigUint::from_bytes_le(bytes).into())
        }
    }

    /// No bit set.
    pub fn zero(width: u32) -> Int {
        Int::new(width, 0)
    }

    /// Every bit set: -1, and the largest unsigned value.
    pub fn all_ones(width: u32) -> Int {
        Int::new(width, -1)
    }

    /// The smallest signed value.
    pub fn signed_min(width: u32) -> Int {
        Int::new(width, 1).shift_left(width.saturating_sub(1))
    }

    /// The largest signed value.
    pub fn signed_max(width: u32) -> Int {
        Int::signed_min(width).not()
    }

    /// The number of bits.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        self.narrow(true).or_else(|| self.to_big(true).try_into().ok())
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match &self.bits {
            Bits::Small(bits) => Some((*bits).into()),
            Bits::Big(bits) => u128::try_from(&**bits).ok(),
        }
    }

    /// The signed value, cut to its low 64 bits.
    pub fn wrapping_i64(&self) -> i64 {
        match &self.bits {
            Bits::Small(bits) => sign_extend(*bits, self.width),
            Bits::Big(bits) => low_word(bits) as i64,
        }
    }

    /// Appends the bits as `width / 8` little-endian bytes, rounded up.
    pub fn write_le_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.width.div_ceil(8) as usize;
        match &self.bits {
            Bits::Small(bits) => out.extend_from_slice(&bits.to_le_bytes()),
            Bits::Big(bits) => out.extend(bits.to_bytes_le()),
        }
        out.resize(end, 0);
    }

    /// The value in decimal.
    pub fn to_decimal(&self, signed: bool) -> String {
        self.narrow(signed).map_or_else(|| self.to_big(signed).to_string(), |value| value.to_string())
    }

    /// Whether no bit is set.
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    /// Whether the unsigned value is 1.
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    pub fn is_all_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    /// Whether the top bit is set.
    pub fn is_negative(&self) -> bool {
        self.width > 0 && self.leading_zeros() == 0
    }

    /// The number of set bits.
    pub fn count_ones(&self) -> u32 {
        match &self.bits {
            Bits::Small(bits) => bits.count_ones(),
            Bits::Big(bits) => bits.count_ones() as u32,
        }
    }

    /// The number of zeros above the highest set bit.
    pub fn leading_zeros(&self) -> u32 {
        match &self.bits {
            Bits::Small(bits) => self.width - (64 - bits.leading_zeros()),
            Bits::Big(bits) => self.width - bits.bits() as u32,
        }
    }

    /// The number of zeros below the lowest set bit.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.bits {
            Bits::Small(bits) => bits.trailing_zeros().min(self.width),
            Bits::Big(bits) => bits.trailing_zeros().map_or(self.width, |zeros| zeros as u32),
        }
    }

    fn small(width: u32, bits: u64) -> Int {
        Int { width, bits: Bits::Small(bits & u64::MAX.checked_shr(64 - width).unwrap_or(0)) }
    }

    /// The low `width` bits of the two's complement of `value`.
    pub(crate) fn from_big(width: u32, mut value: BigInt) -> Int {
        // A small value of a very wide type must not pay for a mask.
        if value < BigInt::ZERO || value.bits() > width.into() {
            value &= (BigInt::from(1) << width) - 1;
        }
        let (_, bits) = value.into_parts();
        if width <= 64 {
            Int::small(width, low_word(&bits))
        } else {
            Int { width, bits: Bits::Big(Box::new(bits)) }
        }
    }

    pub(super) fn to_big(&self, signed: bool) -> BigInt {
        match &self.bits {
            Bits::Small(bits) if signed => sign_extend(*bits, self.width).into(),
            Bits::Small(bits) => (*bits).into(),
            Bits::Big(bits) if signed && self.is_negative() => {
                BigInt::from((**bits).clone()) - (BigInt::from(1) << self.width)
            }
            Bits::Big(bits) => (**bits).clone().into(),
        }
    }

    /// The value of an integer that is at most 64 bits wide.
    fn narrow(&self, signed: bool) -> Option<i128> {
        match self.bits {
            Bits::Small(bits) if signed => Some(sign_extend(bits, self.width).into()),
            Bits::Small(bits) => Some(bits.into()),
            Bits::Big(_) => None,
        }
    }
}

/// Changing the width, and bitwise operations.
impl Int {
    /// Cuts to `width` bits, or extends by copies of the top bit.
    pub fn resize_signed(&self, width: u32) -> Int {
        self.resize(width, true)
    }

    /// Cuts to `width` bits, or extends by zeros.
    pub fn resize_unsigned(&self, width: u32) -> Int {
        self.resize(width, false)
    }

    fn resize(&self, width: u32, signed: bool) -> Int {
        match self.narrow(signed) {
            Some(value) => Int::from_i128(width, value),
            None => Int::from_big(width, self.to_big(signed)),
        }
    }

    /// Bitwise and.
    pub fn and(&self, rhs: &Int) -> Int {
        exact!(self, rhs, false, |a, b| a & b).0
    }

    /// Bitwise or.
    pub fn or(&self, rhs: &Int) -> Int {
        exact!(self, rhs, false, |a, b| a | b).0
    }

    /// Bitwise exclusive or.
    pub fn xor(&self, rhs: &Int) -> Int {
        exact!(self, rhs, false, |a, b| a ^ b).0
    }

    /// Every bit flipped.
    pub fn not(&self) -> Int {
        self.xor(&Int::all_ones(self.width))
    }

    /// Shifts towards the top; by the width or more gives zero.
    pub fn shift_left(&self, amount: u32) -> Int {
        match &self.bits {
            Bits::Small(bits) => Int::small(self.width, bits.checked_shl(amount).unwrap_or(0)),
            Bits::Big(_) => Int::from_big(self.width, self.to_big(false) << amount.min(self.width)),
        }
    }

    /// Shifts towards the bottom, filling with copies of the top bit.
    pub fn shift_right_signed(&self, amount: u32) -> Int {
        self.shift_right(amount, true)
    }

    /// Shifts towards the bottom, filling with zeros.
    pub fn shift_right_unsigned(&self, amount: u32) -> Int {
        self.shift_right(amount, false)
    }

    fn shift_right(&self, amount: u32, signed: bool) -> Int {
        match self.narrow(signed) {
            Some(value) => Int::from_i128(self.width, value >> amount.min(64)),
            None => Int::from_big(self.width, self.to_big(signed) >> amount),
        }
    }
}

/// Arithmetic. Division gives `None` for a zero divisor and for a quotient that does not fit.
impl Int {
    /// The sum, wrapped.
    pub fn wrapping_add(&self, rhs: &Int) -> Int {
        self.overflowing_add(rhs, false).0
    }

    /// The difference, wrapped.
    pub fn wrapping_sub(&self, rhs: &Int) -> Int {
        self.overflowing_sub(rhs, false).0
    }

    /// The product, wrapped.
    pub fn wrapping_mul(&self, rhs: &Int) -> Int {
        self.overflowing_mul(rhs, false).0
    }

    /// The negation, wrapped.
    pub fn wrapping_neg(&self) -> Int {
        Int::zero(self.width).wrapping_sub(self)
    }

    /// The wrapped sum, and whether it overflowed.
    pub fn overflowing_add(&self, rhs: &Int, signed: bool) -> (Int, bool) {
        exact!(self, rhs, signed, |a, b| a + b)
    }

    /// The wrapped difference, and whether it overflowed.
    pub fn overflowing_sub(&self, rhs: &Int, signed: bool) -> (Int, bool) {
        exact!(self, rhs, signed, |a, b| a - b)
    }

    /// The wrapped product, and whether it overflowed.
    pub fn overflowing_mul(&self, rhs: &Int, signed: bool) -> (Int, bool) {
        if let (false, Bits::Small(a), Bits::Small(b)) = (signed, &self.bits, &rhs.bits) {
            // Two unsigned 64-bit factors can exceed `i128`.
            let product = u128::from(*a) * u128::from(*b);
            return (Int::from_u128(self.width, product), product >> self.width != 0);
        }
        exact!(self, rhs, signed, |a, b| a * b)
    }

    /// The upper half of the product at twice the width.
    pub fn mul_high(&self, rhs: &Int, signed: bool) -> Int {
        Int::from_big(self.width, (self.to_big(signed) * rhs.to_big(signed)) >> self.width)
    }

    /// The quotient, rounded towards zero.
    pub fn checked_div(&self, rhs: &Int, signed: bool) -> Option<Int> {
        if rhs.is_zero() {
            return None;
        }
        let (quotient, overflow) = exact!(self, rhs, signed, |a, b| a / b);
        (!overflow).then_some(quotient)
    }

    /// The remainder of [`checked_div`](Self::checked_div), which has the sign of `self`.
    pub fn checked_rem(&self, rhs: &Int, signed: bool) -> Option<Int> {
        (!rhs.is_zero()).then(|| exact!(self, rhs, signed, |a, b| a % b).0)
    }

    /// The quotient, rounded down.
    pub fn checked_div_floor(&self, rhs: &Int, signed: bool) -> Option<Int> {
        let below_zero = signed && self.is_negative() != rhs.is_negative();
        self.div_adjusted(rhs, signed, -i64::from(below_zero))
    }

    /// The quotient, rounded up.
    pub fn checked_div_ceil(&self, rhs: &Int, signed: bool) -> Option<Int> {
        let below_zero = signed && self.is_negative() != rhs.is_negative();
        self.div_adjusted(rhs, signed, i64::from(!below_zero))
    }

    fn div_adjusted(&self, rhs: &Int, signed: bool, if_inexact: i64) -> Option<Int> {
        let quotient = self.checked_div(rhs, signed)?;
        let exact = self.checked_rem(rhs, signed)?.is_zero();
        Some(if exact { quotient } else { quotient.wrapping_add(&Int::new(self.width, if_inexact)) })
    }

    /// Orders the values.
    pub fn compare(&self, rhs: &Int, signed: bool) -> Ordering {
        match (self.narrow(signed), rhs.narrow(signed)) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.to_big(signed).cmp(&rhs.to_big(signed)),
        }
    }
}

fn low_word(bits: &BigUint) -> u64 {
    bits.iter_u64_digits().next().unwrap_or(0)
}

fn sign_extend(bits: u64, width: u32) -> i64 {
    bits.checked_shl(64 - width).map_or(0, |high| high as i64 >> (64 - width))
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} : i{}", self.to_decimal(self.width > 1), self.width)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_bits_agree_with_native_integers() {
        let int = |value: i8| Int::new(8, value.into());
        for a in (i8::MIN..=i8::MAX).step_by(5).chain([-1, 0, 1]) {
            for b in (i8::MIN..=i8::MAX).step_by(15).chain([-1, 0, 1]) {
                let x = int(a);
                let y = int(b);
                assert_eq!(x.overflowing_add(&y, true), (int(a.wrapping_add(b)), a.checked_add(b).is_none()));
                assert_eq!(x.overflowing_mul(&y, false).1, (a as u8).checked_mul(b as u8).is_none());
                assert_eq!(x.checked_div(&y, true), a.checked_div(b).map(int));
                assert_eq!(x.mul_high(&y, true), int(((i16::from(a) * i16::from(b)) >> 8) as i8));
                let ratio = a.checked_div(b).map(|_| f64::from(a) / f64::from(b));
                assert_eq!(x.checked_div_floor(&y, true), ratio.map(|ratio| int(ratio.floor() as i8)));
                assert_eq!(x.checked_div_ceil(&y, true), ratio.map(|ratio| int(ratio.ceil() as i8)));
            }
        }
    }

    #[test]
    fn wide_integers_agree_with_i128() {
        let int = |value| Int::from_i128(128, value);
        let values = [0, 1, -1, i128::MIN, i128::MAX, 1 << 70, -12345678901234567890123];
        for a in values {
            assert_eq!(int(a).shift_right_signed(65), int(a >> 65));
            assert_eq!(int(a).leading_zeros(), a.leading_zeros());
            for b in values {
                assert_eq!(
                    int(a).overflowing_mul(&int(b), true),
                    (int(a.wrapping_mul(b)), a.checked_mul(b).is_none())
                );
                assert_eq!(int(a).checked_div(&int(b), true), a.checked_div(b).map(int));
                assert_eq!(int(a).compare(&int(b), false), (a as u128).cmp(&(b as u128)));
            }
        }
    }

    #[test]
    fn wide_bits_agree_with_i128() {
        let int = |value| Int::from_i128(128, value);
        let values = [0, 1, -1, i128::MIN, i128::MAX, 1 << 70, -12345678901234567890123];
        for a in values {
            let mut bytes = Vec::new();
            int(a).write_le_bytes(&mut bytes);
            assert_eq!(bytes, a.to_le_bytes());
            assert_eq!(Int::from_le_bytes(128, &bytes).to_i128(), Some(a));
            assert_eq!(int(a).shift_left(67), int(a << 67));
            assert_eq!(int(a).resize_signed(300).resize_unsigned(7), Int::new(7, a as i64));
            assert_eq!(int(a).to_decimal(false), (a as u128).to_string());
            assert_eq!(int(a).count_ones(), a.count_ones());
            for b in values {
                assert_eq!(int(a).xor(&int(b)), int(a ^ b));
                assert_eq!(int(a).wrapping_sub(&int(b)), int(a.wrapping_sub(b)));
                assert_eq!(int(a).checked_rem(&int(b), true), (b != 0).then(|| int(a.wrapping_rem(b))));
            }
        }
    }

    #[test]
    fn zero_bits_hold_only_zero() {
        assert_eq!(Int::new(0, -1).to_i64(), Some(0));
        assert!(!Int::signed_min(0).is_negative());
    }
}
