//! The intrinsics on floats, for one lane.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::FloatCC;

use super::{Outcome, Use};
use crate::llvm::jit::emit::{Code, FloatOp, Number};
use crate::llvm::jit::function::Body;
use crate::llvm::jit::shapes::Lane;
use crate::shared::integers::Sign::{self, Signed, Unsigned};

impl Body<'_, '_> {
    pub(super) fn float_intrinsic(&self, call: &Use<'_>, numbers: &[Number]) -> Option<Outcome> {
        let code = self.code;
        let x = numbers[0];
        let wide = code.widen(x);
        let result = *call.result.last()?;
        let to_int = |rounded| code.float_to_int(rounded, Signed, result.width());
        let number = match (call.name, numbers) {
            ("is.fpclass", _) => {
                let classes = self.fields(call.op).int("bit").map(i64::cast_unsigned);
                is_in_class(code, x, classes.or_else(|| self.known(*call.values.get(1)?))?)
            }
            ("powi", &[_, power]) if power.lane.is_int() => {
                let name = if wide.lane == Lane::F32 { "__powisf2" } else { "__powidf2" };
                code.convert_float(code.call_for(name, &[wide, as_c_int(code, power)], wide.lane), x.lane)
            }
            ("ldexp", &[_, power]) if power.lane.is_int() => {
                code.call_maths("ldexp", &[x, as_c_int(code, power)])
            }
            ("frexp", [_]) => {
                let place = code.stack_space(4, 4);
                let fraction = code.call_maths("frexp", &[x, place]);
                let exponent = code.resize_as(code.load(Lane::INT, place, 0), result.width(), Signed);
                return Some(Outcome::Pair(fraction, exponent));
            }
            ("modf", [_]) => {
                let place = code.stack_space(8, 8);
                let fraction = code.call_maths("modf", &[x, place]);
                return Some(Outcome::Pair(
                    fraction,
                    code.convert_float(code.load(wide.lane, place, 0), x.lane),
                ));
            }
            ("sincos", [_]) => return Some(Outcome::Pair(unary(code, "sin", x)?, unary(code, "cos", x)?)),
            ("lround" | "llround", [_]) => to_int(unary(code, "round", x)?),
            ("lrint" | "llrint", [_]) => to_int(unary(code, "rint", x)?),
            ("fptosi.sat", [_]) => saturate(code, x, Signed, result),
            ("fptoui.sat", [_]) => saturate(code, x, Unsigned, result),
            (name, [_]) => unary(code, name, x)?,
            _ if numbers.iter().any(|number| number.lane != x.lane) => return None,
            (name, &[a, b]) => binary(code, name, a, b)?,
            ("fmuladd", &[a, b, c]) => code.arithmetic(FloatOp::Add, code.arithmetic(FloatOp::Mul, a, b), c),
            ("fma", &[a, b, c]) => {
                // An `f32` is too narrow for a 16-bit sum to be rounded only once.
                let lane = if x.lane == Lane::F32 { Lane::F32 } else { Lane::F64 };
                let [a, b, c] = [a, b, c].map(|x| code.convert_float(x, lane).register);
                code.convert_float(code.emit(lane, |ins| ins.fma(a, b, c)), x.lane)
            }
            _ => return None,
        };
        Some(Outcome::One(number))
    }
}

fn unary(code: &Code<'_>, name: &str, x: Number) -> Option<Number> {
    let Number { register, lane } = code.widen(x);
    let result = match name {
        "fabs" => return Some(code.fabs(x)),
        "canonicalize" => return Some(x),
        "sqrt" => code.emit(lane, |ins| ins.sqrt(register)),
        "ceil" => code.emit(lane, |ins| ins.ceil(register)),
        "floor" => code.emit(lane, |ins| ins.floor(register)),
        "trunc" => code.emit(lane, |ins| ins.trunc(register)),
        "roundeven" => code.emit(lane, |ins| ins.nearest(register)),
        // The last two follow the rounding mode that the program has set.
        "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "sin" | "cos" | "tan" | "asin" | "acos"
        | "atan" | "sinh" | "cosh" | "tanh" | "round" | "rint" | "nearbyint" => code.call_maths(name, &[x]),
        _ => return None,
    };
    Some(code.convert_float(result, x.lane))
}

pub(super) fn binary(code: &Code<'_>, name: &str, a: Number, b: Number) -> Option<Number> {
    Some(match name {
        "pow" | "atan2" => code.call_maths(name, &[a, b]),
        "copysign" => code.copysign(a, b),
        "minnum" | "minimumnum" => code.arithmetic(FloatOp::MinNum, a, b),
        "maxnum" | "maximumnum" => code.arithmetic(FloatOp::MaxNum, a, b),
        "minimum" => code.arithmetic(FloatOp::Minimum, a, b),
        "maximum" => code.arithmetic(FloatOp::Maximum, a, b),
        _ => return None,
    })
}

/// The nearest value that an `int` holds.
fn as_c_int(code: &Code<'_>, x: Number) -> Number {
    if x.width() <= 32 {
        return code.resize_as(x, 32, Signed);
    }
    let bound = |bound| code.resize_as(bound, x.width(), Signed);
    let x = code.max(x, bound(code.least(Lane::INT, Signed)), Signed);
    code.resize(code.min(x, bound(code.greatest(Lane::INT, Signed)), Signed), 32)
}

/// The nearest integer towards zero that `lane` holds, and 0 for a NaN.
fn saturate(code: &Code<'_>, x: Number, sign: Sign, lane: Lane) -> Number {
    let x = code.convert_float(x, Lane::F64);
    let beyond = 2f64.powi(lane.width() as i32 - i32::from(sign == Signed));
    let least = if sign == Signed { -beyond } else { 0.0 };
    let is_high = code.compare_floats(FloatCC::GreaterThanOrEqual, x, code.float(Lane::F64, beyond));
    let is_low = code.compare_floats(FloatCC::LessThan, x, code.float(Lane::F64, least));
    let int = code.select(is_high, code.greatest(lane, sign), code.float_to_int(x, sign, lane.width()));
    code.select(code.is_nan(x), code.zero(lane), code.select(is_low, code.least(lane, sign), int))
}

/// From the lowest bit on, `classes` has: signalling and quiet NaNs; negative infinity, normal numbers, subnormal ones
/// and zero; and the positive four in the opposite order.
fn is_in_class(code: &Code<'_>, x: Number, classes: u64) -> Number {
    let fraction_bits = match x.lane {
        Lane::Half => 10,
        Lane::Brain => 7,
        Lane::F32 => 23,
        _ => 52,
    };
    let least_normal = 1u128 << fraction_bits;
    let sign_bit = 1u128 << (x.width() - 1);
    let infinity = sign_bit - least_normal;
    let least_quiet = infinity + least_normal / 2;
    // Each class is a range of magnitudes.
    let numbers = [0..1, 1..least_normal, least_normal..infinity, infinity..infinity + 1];
    let nans = [infinity + 1..least_quiet, least_quiet..sign_bit];

    let bits = code.bits(x);
    let is_within = |bits: Number, start: u128, end: u128| {
        let constant = |value| code.constant(bits.lane, value);
        code.less(code.sub(bits, constant(start)), constant(end - start), Unsigned)
    };
    let has = |class: usize| classes >> class & 1 == 1;
    let mut found = code.zero(Lane::BOOL);
    for (_, range) in nans.iter().enumerate().filter(|&(class, _)| has(class)) {
        found = code.or(found, is_within(code.bits(code.fabs(x)), range.start, range.end));
    }
    for (rank, range) in numbers.iter().enumerate() {
        for (_, sign) in [(6 + rank, 0), (5 - rank, sign_bit)].into_iter().filter(|&(class, _)| has(class)) {
            found = code.or(found, is_within(bits, sign + range.start, sign + range.end));
        }
    }
    found
}
