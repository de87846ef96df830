//! Arithmetic on floats, and conversions. A 16-bit float is widened to compute with, and the result rounded.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::FloatCC;

use super::{Code, Number};
use crate::llvm::jit::shapes::Lane;
use crate::shared::integers::Sign;

const F64_FRACTION_BITS: u32 = 52;
/// How much greater the bias of the exponent is in `f32` than in `f16`.
const HALF_BIAS_GAP: i32 = 112;
/// How many more bits the fraction has in `f32` than in `f16`.
const HALF_FRACTION_GAP: u32 = 13;
const HALF_INFINITY: u128 = 0x7C00;

#[derive(Clone, Copy)]
pub(in crate::llvm::jit) enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// The lesser, or a NaN if either is one.
    Minimum,
    Maximum,
    /// The lesser, or the one that is no NaN.
    MinNum,
    MaxNum,
}

impl Code<'_> {
    pub fn float(&self, lane: Lane, value: f64) -> Number {
        self.convert_float(self.constant(Lane::F64, value.to_bits().into()), lane)
    }

    /// The same value as an `f32` or an `f64`.
    pub fn widen(&self, x: Number) -> Number {
        let bits = || self.resize(self.bits(x), 32);
        match x.lane {
            Lane::Brain => self.reinterpret(self.shift_left_by(bits(), 16), Lane::F32),
            Lane::Half => {
                let int = |value| self.constant(Lane::INT, value);
                let sign = self.shift_left_by(self.and(bits(), int(0x8000)), 16);
                let magnitude = self.and(bits(), int(0x7FFF));
                let moved = self.shift_left_by(magnitude, HALF_FRACTION_GAP);
                // Multiplying mends the bias, and normalises a subnormal number.
                let scale = self.constant(Lane::F32, 2f32.powi(HALF_BIAS_GAP).to_bits().into());
                let finite =
                    self.bits(self.arithmetic(FloatOp::Mul, self.reinterpret(moved, Lane::F32), scale));
                let special = self.or(moved, int(f32::INFINITY.to_bits().into()));
                let is_finite = self.less(magnitude, int(HALF_INFINITY), Sign::Unsigned);
                self.reinterpret(self.or(sign, self.select(is_finite, finite, special)), Lane::F32)
            }
            _ => x,
        }
    }

    pub fn convert_float(&self, x: Number, lane: Lane) -> Number {
        if x.lane == lane {
            return x;
        }
        let x = self.widen(x);
        match (x.lane, lane) {
            (_, Lane::Half | Lane::Brain) => self.narrow(self.convert_float(x, Lane::F64), lane),
            (Lane::F32, Lane::F64) => self.emit(lane, |ins| ins.fpromote(lane.register(), x.register)),
            (Lane::F64, Lane::F32) => self.emit(lane, |ins| ins.fdemote(lane.register(), x.register)),
            _ => x,
        }
    }

    /// The 16-bit float that is nearest to an `f64`.
    fn narrow(&self, x: Number, lane: Lane) -> Number {
        let (fraction_bits, least_exponent, nan) =
            if lane == Lane::Half { (10, -14, 0x7E00) } else { (7, -126, 0x7FC0) };
        let power_of_two = |exponent| self.word(2f64.powi(exponent).to_bits());
        let as_float = |bits| self.reinterpret(bits, Lane::F64);

        // All beyond this bound becomes infinite, and the sum below can't overflow.
        let magnitude = self.min(self.bits(self.fabs(x)), power_of_two(129), Sign::Unsigned);
        let leading_bit = self.and(magnitude, self.word(f64::INFINITY.to_bits()));
        let leading_bit = self.max(leading_bit, power_of_two(least_exponent), Sign::Unsigned);
        // The last bit of this number is worth as much as the last bit of the result. So adding it rounds to nearest even.
        let large = as_float(self.add(leading_bit, self.word((52 - fraction_bits) << F64_FRACTION_BITS)));
        let sum = self.arithmetic(FloatOp::Add, as_float(magnitude), large);
        let rounded = self.arithmetic(FloatOp::Sub, sum, large);

        let single = |x| self.bits(self.convert_float(x, Lane::F32));
        let bits = if lane == Lane::Half {
            let rebiased = self.arithmetic(FloatOp::Mul, rounded, as_float(power_of_two(-HALF_BIAS_GAP)));
            let bits = self.shift_right_by(single(rebiased), HALF_FRACTION_GAP);
            self.min(bits, self.constant(Lane::INT, HALF_INFINITY), Sign::Unsigned)
        } else {
            self.shift_right_by(single(rounded), 16)
        };
        let bits = self.select(self.is_nan(x), self.constant(Lane::INT, nan), bits);
        let sign = self.shift_left_by(self.resize(self.is_negative(self.bits(x)), 16), 15);
        self.reinterpret(self.or(sign, self.resize(bits, 16)), lane)
    }

    pub fn arithmetic(&self, op: FloatOp, a: Number, b: Number) -> Number {
        let [x, y] = [a, b].map(|number| self.widen(number));
        let [left, right] = [x.register, y.register];
        let unless_nan = |op| {
            let chosen = self.select(self.is_nan(y), x, self.arithmetic(op, x, y));
            self.select(self.is_nan(x), y, chosen)
        };
        let result = match op {
            FloatOp::Add => self.emit(x.lane, |ins| ins.fadd(left, right)),
            FloatOp::Sub => self.emit(x.lane, |ins| ins.fsub(left, right)),
            FloatOp::Mul => self.emit(x.lane, |ins| ins.fmul(left, right)),
            FloatOp::Div => self.emit(x.lane, |ins| ins.fdiv(left, right)),
            FloatOp::Rem => self.call_maths("fmod", &[x, y]),
            FloatOp::Minimum => self.emit(x.lane, |ins| ins.fmin(left, right)),
            FloatOp::Maximum => self.emit(x.lane, |ins| ins.fmax(left, right)),
            FloatOp::MinNum => unless_nan(FloatOp::Minimum),
            FloatOp::MaxNum => unless_nan(FloatOp::Maximum),
        };
        self.convert_float(result, a.lane)
    }

    /// Calls the function of the maths library that is `name` for `double`. Its result is like its first argument.
    pub fn call_maths(&self, name: &str, arguments: &[Number]) -> Number {
        let wide: Vec<_> = arguments.iter().map(|&argument| self.widen(argument)).collect();
        let suffix = if wide[0].lane == Lane::F32 { "f" } else { "" };
        self.convert_float(self.call_for(&format!("{name}{suffix}"), &wide, wide[0].lane), arguments[0].lane)
    }

    pub fn fneg(&self, x: Number) -> Number {
        match x.lane {
            Lane::Half | Lane::Brain => self.xor(x, self.least(x.lane, Sign::Signed)),
            _ => self.emit(x.lane, |ins| ins.fneg(x.register)),
        }
    }

    pub fn fabs(&self, x: Number) -> Number {
        match x.lane {
            Lane::Half | Lane::Brain => self.and(x, self.greatest(x.lane, Sign::Signed)),
            _ => self.emit(x.lane, |ins| ins.fabs(x.register)),
        }
    }

    pub fn copysign(&self, magnitude: Number, sign: Number) -> Number {
        match sign.lane {
            Lane::Half | Lane::Brain => {
                self.or(self.fabs(magnitude), self.and(sign, self.least(sign.lane, Sign::Signed)))
            }
            _ => self.emit(sign.lane, |ins| ins.fcopysign(magnitude.register, sign.register)),
        }
    }

    pub fn compare_floats(&self, condition: FloatCC, a: Number, b: Number) -> Number {
        let [a, b] = [a, b].map(|x| self.widen(x).register);
        self.emit(Lane::BOOL, |ins| ins.fcmp(condition, a, b))
    }

    pub fn is_nan(&self, x: Number) -> Number {
        self.compare_floats(FloatCC::Unordered, x, x)
    }

    pub fn int_to_float(&self, x: Number, sign: Sign, lane: Lane) -> Number {
        let native = if lane == Lane::F32 { Lane::F32 } else { Lane::F64 };
        let float = if x.width() > 64 {
            let from = if sign == Sign::Signed { "ti" } else { "unti" };
            let to = if native == Lane::F32 { "sf" } else { "df" };
            self.call_for(&format!("__float{from}{to}"), &[self.resize_as(x, 128, sign)], native)
        } else if x.width() == 64 && sign == Sign::Unsigned {
            self.emit(native, |ins| ins.fcvt_from_uint(native.register(), x.register))
        } else {
            let word = self.resize_as(x, 64, sign).register;
            self.emit(native, |ins| ins.fcvt_from_sint(native.register(), word))
        };
        self.convert_float(float, lane)
    }

    /// Rounds towards zero. What doesn't fit gives any number, and never traps.
    pub fn float_to_int(&self, x: Number, sign: Sign, width: u32) -> Number {
        let x = self.widen(x);
        let word = Lane::WORD.register();
        let int = if width > 64 {
            let name = if sign == Sign::Signed { "__fixdfti" } else { "__fixunsdfti" };
            self.call_for(name, &[self.convert_float(x, Lane::F64)], Lane::Int(128))
        } else if width == 64 && sign == Sign::Unsigned {
            self.emit(Lane::WORD, |ins| ins.fcvt_to_uint_sat(word, x.register))
        } else {
            self.emit(Lane::WORD, |ins| ins.fcvt_to_sint_sat(word, x.register))
        };
        self.resize(int, width)
    }
}
