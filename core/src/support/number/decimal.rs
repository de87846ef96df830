//! Floats as text, digit for digit as MLIR writes them.
//!
//! MLIR's digits are not the shortest that read back, nor always the nearest, so the standard library's won't do. This
//! follows LLVM's `APFloat::toString`, and a test holds it against a port of that. The fractions 59/196 and 196/59 are
//! LLVM's bounds on log10(2) and log2(10).

use std::io::Write;

use num_bigint::BigUint;
use rustc_apfloat::Float as _;
use rustc_apfloat::ieee::Quad;

use super::float_format::Magnitude;
use super::{Float, FloatFormat};

const SHORT_PRECISION: u32 = 6;

/// `digits * 10^exponent`, where `digits` has `count` digits and does not end in zero.
#[derive(Clone, Copy)]
struct Decimal {
    digits: u128,
    count: u32,
    exponent: i32,
}

impl Float {
    /// Appends the literal, and tells whether it is decimal. Six digits are tried first, then as
    /// many as the format needs; the bits in hexadecimal are the last resort.
    pub(crate) fn write_literal(self, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        let value = self.unpack();
        if value.negative {
            out.push(b'-');
        }
        let decimal = match value.magnitude {
            Magnitude::Zero => {
                out.extend_from_slice(b"0.000000e+00");
                true
            }
            Magnitude::Finite { significand, exponent } => {
                self.abs().write_decimal(significand, exponent, out)
            }
            Magnitude::Infinite | Magnitude::Nan { .. } => false,
        };
        if !decimal {
            out.truncate(start);
            // Writing to a `Vec` can't fail.
            let _ = write!(out, "0x{:X}", self.to_bits());
        }
        decimal
    }

    fn write_decimal(self, significand: u128, exponent: i32, out: &mut Vec<u8>) -> bool {
        let format = self.format();
        // A literal is read as an `f64`, so wider formats keep their other values only in hexadecimal.
        let wide = format.precision() > FloatFormat::F64.precision();
        if wide && Float::new(format, self.to_f64()) != self {
            return false;
        }
        let short = Decimal::new(significand, exponent, SHORT_PRECISION);
        let read_back = if wide { short.to_wide(format) } else { Float::new(format, short.to_f64()) };
        if read_back == self {
            short.write_padded(out);
            return true;
        }
        let precision = 2 + format.precision() * 59 / 196;
        Decimal::new(significand, exponent, precision).write_natural(precision, out)
    }
}

impl Decimal {
    /// Rounds `significand * 2^exponent` to `precision` digits. Like MLIR, it first cuts to about
    /// that many digits and then rounds half up, so the last digit is not always the nearest.
    fn new(significand: u128, exponent: i32, precision: u32) -> Decimal {
        let zeros = significand.trailing_zeros();
        let significand = significand >> zeros;
        let exponent = exponent + zeros as i32;
        let (digits, exponent) = leading_digits(significand, exponent, precision);
        let excess = digit_count(digits).saturating_sub(precision);
        let mut digits = match excess {
            0 => digits,
            _ => (digits / 10u128.pow(excess - 1) + 5) / 10,
        };
        let mut exponent = exponent + excess as i32;
        while digits.is_multiple_of(10) {
            digits /= 10;
            exponent += 1;
        }
        Decimal { digits, count: digit_count(digits), exponent }
    }

    fn to_f64(self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }

    fn to_wide(self, format: FloatFormat) -> Float {
        let text = format!("{}e{}", self.digits, self.exponent);
        let invalid = rustc_apfloat::Status::INVALID_OP.and(Quad::NAN);
        Float::compute(format, |round| Quad::from_str_r(&text, round).unwrap_or(invalid))
    }

    /// The power of ten of the first digit.
    fn magnitude(self) -> i32 {
        self.exponent + self.count as i32 - 1
    }

    /// As in `1.250000e+02`.
    fn write_padded(self, out: &mut Vec<u8>) {
        let start = out.len();
        let _ = write!(out, "{:0<7}e{:+03}", self.digits, self.magnitude());
        out.insert(start + 1, b'.');
    }

    /// As in `125.000008` or `1.25000008E+10`. A whole number has no spelling with a point.
    fn write_natural(self, precision: u32, out: &mut Vec<u8>) -> bool {
        const MAX_PADDING: i32 = 3;
        let magnitude = self.magnitude();
        let start = out.len();
        if self.exponent > MAX_PADDING || magnitude >= precision as i32 || magnitude < -MAX_PADDING {
            write_digits(self.digits, self.count, out);
            out.insert(start + 1, b'.');
            if self.count == 1 {
                out.push(b'0');
            }
            let _ = write!(out, "E{magnitude:+}");
        } else if self.exponent >= 0 {
            return false;
        } else {
            let places = self.exponent.unsigned_abs();
            write_digits(self.digits, self.count.max(places + 1), out);
            out.insert(out.len() - places as usize, b'.');
        }
        true
    }
}

/// How many digits MLIR cuts from an integer of `bits` bits before it rounds.
fn digits_to_cut(bits: u64, precision: u32) -> u32 {
    (bits.saturating_sub((u64::from(precision) * 196).div_ceil(59)) * 59 / 196) as u32
}

/// The leading digits of `significand * 2^exponent`, and the power of ten of the last.
fn leading_digits(significand: u128, exponent: i32, precision: u32) -> (u128, i32) {
    let whole = match exponent {
        0.. => BigUint::from(significand) << exponent,
        _ => BigUint::from(5u8).pow(exponent.unsigned_abs()) * significand,
    };
    let mut cut = digits_to_cut(whole.bits(), precision);
    let mut digits = whole / BigUint::from(10u8).pow(cut);
    // Rounding looks at one digit past the precision, and `f128` needs 36, so 38 are enough.
    while digits.bits() > 127 {
        digits /= 10u8;
        cut += 1;
    }
    (u128::try_from(digits).unwrap_or(1), exponent.min(0) + cut as i32)
}

fn digit_count(value: u128) -> u32 {
    value.checked_ilog10().unwrap_or(0) + 1
}

/// Writes `value` with leading zeros, as `count` digits.
fn write_digits(value: u128, count: u32, out: &mut Vec<u8>) {
    let _ = write!(out, "{value:00$}", count as usize);
}

#[cfg(test)]
mod tests {
    use rustc_apfloat::ieee::{Double, Single};

    use super::*;

    /// MLIR's rule, written with LLVM's own digit generator.
    fn reference<F: rustc_apfloat::Float>(bits: u128) -> String {
        let value = F::from_bits(bits);
        let short = format!("{value:#width$.6}", width = 0);
        if value.is_finite() && short.parse::<F>().is_ok_and(|read| read.bitwise_eq(value)) {
            return short;
        }
        Some(value.to_string()).filter(|long| long.contains('.')).unwrap_or_else(|| format!("0x{bits:X}"))
    }

    #[test]
    fn digits_are_those_of_llvm() {
        let mut state = 0x9E37_79B9_7F4A_7C15u64;
        for round in 0..6000 {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let value = match round % 3 {
                0 => f64::from_bits(state),
                1 => f64::from(f32::from_bits((state >> 32) as u32)),
                _ => (state >> 44) as f64 / 10f64.powi(round % 11),
            };
            let double = Float::from(value);
            let single = Float::from(value as f32);
            assert_eq!(double.to_string(), reference::<Double>(double.to_bits()));
            assert_eq!(single.to_string(), reference::<Single>(single.to_bits()));
        }
    }

    #[test]
    fn wide_values_that_no_literal_reaches_print_as_bits() {
        let tenth = Float::new(FloatFormat::F128, 0.1);
        assert_eq!(tenth.to_string(), "0.100000000000000005551115123125782702");
        let next = Float::from_bits(FloatFormat::F128, tenth.to_bits() + 1);
        assert_eq!(next.to_string(), "0x3FFB999999999999A000000000000001");
    }
}
