//! Floats of every format, as bit patterns.
//!
//! A conversion unpacks the bits to an exact value, and rounds that once. Arithmetic is done in software, in `f128`,
//! so a fold gives the same bits on every host.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, Sign};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float as _, Round, Status, StatusAnd};

use super::float_format::{Magnitude, Unpacked, shift_rounding};
use super::{FloatFormat, Int, Rounding};

/// A bit pattern in a [`FloatFormat`].
///
/// `==` compares the bits, so NaN equals itself and the zeros differ; [`compare`](Self::compare)
/// compares the values. Arithmetic is IEEE 754's on every host, rounds to nearest, and gives the
/// format of its first operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    format: FloatFormat,
    // Two halves, since a `u128` would align every attribute to 16 bytes.
    bits: [u64; 2],
}

/// Making, reading and converting.
impl Float {
    /// The float with these bits; those above the format's width are ignored.
    pub fn from_bits(format: FloatFormat, bits: u128) -> Float {
        let bits = bits & u128::MAX >> (128 - format.width());
        Float { format, bits: [bits as u64, (bits >> 64) as u64] }
    }

    /// The value nearest to `value`.
    #[inline]
    pub fn new(format: FloatFormat, value: f64) -> Float {
        match format {
            FloatFormat::F64 => value.into(),
            FloatFormat::F32 if !value.is_nan() => (value as f32).into(),
            _ => Float::from(value).convert(format, Rounding::NearestEven).0,
        }
    }

    /// The value nearest to an integer, and whether it is exact.
    pub fn from_int(format: FloatFormat, value: &Int, signed: bool) -> (Float, bool) {
        let (sign, whole) = value.to_big(signed).into_parts();
        let negative = sign == Sign::Minus;
        // No format keeps 120 bits. Of those below, rounding needs to know only whether any is set.
        let excess = whole.bits().saturating_sub(120);
        let sticky = whole.trailing_zeros().is_some_and(|zeros| zeros < excess);
        let magnitude = match u128::try_from(whole >> excess).ok() {
            Some(0) | None => Magnitude::Zero,
            Some(top) => Magnitude::Finite { significand: top | u128::from(sticky), exponent: excess as i32 },
        };
        Float::pack(format, Unpacked { negative, magnitude }, Rounding::NearestEven)
    }

    /// Infinity. A format without one gives its NaN, or else its largest value.
    pub fn infinity(format: FloatFormat, negative: bool) -> Float {
        Float::new(format, if negative { f64::NEG_INFINITY } else { f64::INFINITY })
    }

    /// The quiet NaN, if the format has one.
    pub fn nan(format: FloatFormat) -> Option<Float> {
        let nan = Unpacked { negative: false, magnitude: Magnitude::Nan { payload: 0 } };
        format.has_nan().then(|| Float::pack(format, nan, Rounding::NearestEven).0)
    }

    /// The finite value farthest from zero.
    pub fn largest(format: FloatFormat, negative: bool) -> Float {
        Float::from_bits(format, format.largest_bits(negative))
    }

    /// Its format.
    pub fn format(self) -> FloatFormat {
        self.format
    }

    /// Its bits.
    pub fn to_bits(self) -> u128 {
        u128::from(self.bits[1]) << 64 | u128::from(self.bits[0])
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::F64, Rounding::NearestEven).0.bits[0])
    }

    /// The value in another format, and whether it is exact.
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> (Float, bool) {
        if format == self.format { (self, true) } else { Float::pack(format, self.unpack(), rounding) }
    }

    /// The value rounded towards zero, if an integer of that width holds it.
    pub fn to_int(self, width: u32, signed: bool) -> Option<Int> {
        let whole = match self.unpack().magnitude {
            Magnitude::Zero => BigInt::ZERO,
            Magnitude::Finite { significand, exponent: up @ 0.. } => BigInt::from(significand) << up,
            Magnitude::Finite { significand, exponent } => {
                BigInt::from(significand) >> exponent.unsigned_abs()
            }
            Magnitude::Infinite | Magnitude::Nan { .. } => return None,
        };
        let whole = if self.is_negative() { -whole } else { whole };
        let wrapped = Int::from_big(width, whole.clone());
        (wrapped.to_big(signed) == whole).then_some(wrapped)
    }

    /// Whether it is a NaN.
    pub fn is_nan(self) -> bool {
        matches!(self.unpack().magnitude, Magnitude::Nan { .. })
    }

    /// Whether it is either infinity.
    pub fn is_infinite(self) -> bool {
        self.unpack().magnitude == Magnitude::Infinite
    }

    /// Whether it is neither infinite nor a NaN.
    pub fn is_finite(self) -> bool {
        !self.is_nan() && !self.is_infinite()
    }

    /// Whether it is either zero.
    pub fn is_zero(self) -> bool {
        self.unpack().magnitude == Magnitude::Zero
    }

    /// Whether it is finite, not zero, and has its full precision.
    pub fn is_normal(self) -> bool {
        matches!(self.unpack().magnitude, Magnitude::Finite { significand, .. }
            if significand.ilog2() + 1 == self.format.precision())
    }

    /// Whether the sign bit is set.
    pub fn is_negative(self) -> bool {
        self.to_bits() & self.format.sign_bit() != 0
    }

    pub(super) fn unpack(self) -> Unpacked {
        self.format.unpack(self.to_bits())
    }

    fn pack(format: FloatFormat, value: Unpacked, rounding: Rounding) -> (Float, bool) {
        let (bits, exact) = format.pack(value, rounding);
        (Float::from_bits(format, bits), exact)
    }
}

/// Arithmetic.
impl Float {
    /// Orders the values; `None` if either is a NaN.
    pub fn compare(self, rhs: Float) -> Option<Ordering> {
        self.to_quad().partial_cmp(&rhs.to_quad())
    }

    /// The value with the sign bit clear.
    pub fn abs(self) -> Float {
        self.with_sign(false)
    }

    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: Float, addend: Float) -> Float {
        Float::compute(self.format, |round| {
            self.to_quad().mul_add_r(factor.to_quad(), addend.to_quad(), round)
        })
    }

    /// The value rounded to a whole number.
    pub fn round(self, rounding: Rounding) -> Float {
        let Unpacked { negative, magnitude: Magnitude::Finite { significand, exponent: exponent @ ..0 } } =
            self.unpack()
        else {
            return self;
        };
        let magnitude = match shift_rounding(negative, significand, exponent.unsigned_abs(), rounding).0 {
            0 => Magnitude::Zero,
            significand => Magnitude::Finite { significand, exponent: 0 },
        };
        Float::pack(self.format, Unpacked { negative, magnitude }, rounding).0
    }

    /// The lesser value, with -0 below +0; a NaN if either is one.
    pub fn minimum(self, rhs: Float) -> Float {
        self.pick(rhs, Ordering::Less, true)
    }

    /// The greater value, with -0 below +0; a NaN if either is one.
    pub fn maximum(self, rhs: Float) -> Float {
        self.pick(rhs, Ordering::Greater, true)
    }

    /// The lesser value, with -0 below +0; if one is a NaN, the other.
    pub fn min_num(self, rhs: Float) -> Float {
        self.pick(rhs, Ordering::Less, false)
    }

    /// The greater value, with -0 below +0; if one is a NaN, the other.
    pub fn max_num(self, rhs: Float) -> Float {
        self.pick(rhs, Ordering::Greater, false)
    }

    fn pick(self, rhs: Float, wanted: Ordering, nan_wins: bool) -> Float {
        let keep = match self.compare(rhs) {
            Some(order) => order.then(rhs.is_negative().cmp(&self.is_negative())) == wanted,
            None => self.is_nan() == nan_wins,
        };
        if keep { self } else { rhs }
    }

    fn with_sign(self, negative: bool) -> Float {
        let sign = self.format.sign_bit();
        let magnitude = self.to_bits() & !sign;
        if magnitude == 0 && !self.format.has_negative_zero() {
            return self;
        }
        Float::from_bits(self.format, if negative { magnitude | sign } else { magnitude })
    }

    fn to_quad(self) -> Quad {
        Quad::from_bits(self.convert(FloatFormat::F128, Rounding::NearestEven).0.to_bits())
    }

    /// Runs an operation in `f128`, which holds every other format. For those it truncates and
    /// records inexactness in the last bit, so that the second rounding is as good as a single one.
    pub(super) fn compute(format: FloatFormat, operation: impl FnOnce(Round) -> StatusAnd<Quad>) -> Float {
        if format == FloatFormat::F128 {
            return Float::from_bits(format, operation(Round::NearestTiesToEven).value.to_bits());
        }
        let result = operation(Round::TowardZero);
        let sticky = result.status.contains(Status::INEXACT) && result.value.is_finite();
        let wide = Float::from_bits(FloatFormat::F128, result.value.to_bits() | u128::from(sticky));
        wide.convert(format, Rounding::NearestEven).0
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident, $round:pat_param| $body:expr;)*) => {$(
        impl std::ops::$operator for Float {
            type Output = Float;

            fn $method(self, rhs: Float) -> Float {
                let $a = self.to_quad();
                let $b = rhs.to_quad();
                Float::compute(self.format, |$round| $body)
            }
        }
    )*};
}

operators! {
    Add add |a, b, round| a.add_r(b, round);
    Sub sub |a, b, round| a.sub_r(b, round);
    Mul mul |a, b, round| a.mul_r(b, round);
    Div div |a, b, round| a.div_r(b, round);
    Rem rem |a, b, _| a.c_fmod(b);
}

impl std::ops::Neg for Float {
    type Output = Float;

    fn neg(self) -> Float {
        self.with_sign(!self.is_negative())
    }
}

impl From<f32> for Float {
    fn from(value: f32) -> Float {
        Float { format: FloatFormat::F32, bits: [value.to_bits().into(), 0] }
    }
}

impl From<f64> for Float {
    fn from(value: f64) -> Float {
        Float { format: FloatFormat::F64, bits: [value.to_bits(), 0] }
    }
}

/// MLIR's spelling: decimal where that reads back as the same bits, else the bits in hexadecimal.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write_literal(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : {}", self.format.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_narrow_number_survives_widening() {
        for &format in FloatFormat::ALL.iter().filter(|format| format.width() <= 16) {
            for bits in (0..1 << format.width()).map(|bits| Float::from_bits(format, bits)) {
                for wide in [FloatFormat::F64, FloatFormat::F80].into_iter().filter(|_| !bits.is_nan()) {
                    let widened = bits.convert(wide, Rounding::NearestEven).0;
                    assert_eq!(widened.convert(format, Rounding::NearestEven), (bits, true));
                }
            }
        }
    }

    #[test]
    fn arithmetic_agrees_with_the_host() {
        let values = [0.0, -0.0, 1.0, -3.0, 0.1, 1e-40, 1e38, 16777217.0, f32::MAX, f32::MIN_POSITIVE];
        for a in values {
            assert_eq!(Float::from(a).round(Rounding::Down), a.floor().into());
            for b in values.into_iter().filter(|&b| b != 0.0) {
                let x = Float::from(a);
                let y = Float::from(b);
                assert_eq!(
                    [x + y, x - y, x * y, x / y, x % y],
                    [a + b, a - b, a * b, a / b, a % b].map(Float::from)
                );
                assert_eq!(x.mul_add(y, x), a.mul_add(b, a).into());
            }
        }
    }

    #[test]
    fn integers_convert_only_when_they_fit() {
        assert_eq!(Float::from(-128.9f32).to_int(8, true), Some(Int::new(8, -128)));
        assert_eq!(Float::from(128.0f32).to_int(8, true), None);
        assert_eq!(Float::from(-1.0f32).to_int(8, false), None);
        assert_eq!(
            Float::from_int(FloatFormat::F32, &Int::all_ones(64), false),
            ((u64::MAX as f32).into(), false)
        );
    }
}
