//! Arithmetic on integers. Both operands have one width, and every result has the bits above it cleared.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder};

use super::{Code, Number};
use crate::llvm::jit::shapes::Lane;
use crate::shared::integers::Sign;

impl Code<'_> {
    /// Clears the bits of its register that lie above its width.
    pub fn trim(&self, x: Number) -> Number {
        if x.lane.fills_register() { x } else { self.and(x, self.all_ones(x.lane)) }
    }

    /// The same value in all of its register.
    fn fill_register(&self, x: Number, sign: Sign) -> Number {
        let lane = Lane::Int(x.lane.register().bits());
        if x.lane == lane || sign == Sign::Unsigned {
            return Number { lane, ..x };
        }
        let spare = self.constant(Lane::INT, (lane.width() - x.width()).into()).register;
        let at_top = self.add_instruction(|ins| ins.ishl(x.register, spare));
        self.emit(lane, |ins| ins.sshr(at_top, spare))
    }

    /// Cuts it, or extends it with zeros.
    pub fn resize(&self, x: Number, width: u32) -> Number {
        self.resize_as(x, width, Sign::Unsigned)
    }

    pub fn resize_as(&self, x: Number, width: u32, sign: Sign) -> Number {
        let lane = Lane::Int(width);
        let sign = if width > x.width() { sign } else { Sign::Unsigned };
        let full = self.fill_register(x, sign).register;
        let ty = lane.register();
        let resized = match (ty.bits().cmp(&x.lane.register().bits()), sign) {
            (std::cmp::Ordering::Equal, _) => Number { register: full, lane },
            (std::cmp::Ordering::Less, _) => self.emit(lane, |ins| ins.ireduce(ty, full)),
            (_, Sign::Unsigned) => self.emit(lane, |ins| ins.uextend(ty, full)),
            (_, Sign::Signed) => self.emit(lane, |ins| ins.sextend(ty, full)),
        };
        if width < x.width() || sign == Sign::Signed { self.trim(resized) } else { resized }
    }

    pub fn all_ones(&self, lane: Lane) -> Number {
        self.constant(lane, u128::MAX)
    }

    pub fn least(&self, lane: Lane, sign: Sign) -> Number {
        self.constant(lane, u128::from(sign == Sign::Signed) << (lane.width() - 1))
    }

    pub fn greatest(&self, lane: Lane, sign: Sign) -> Number {
        self.not(self.least(lane, sign))
    }

    pub fn add(&self, a: Number, b: Number) -> Number {
        self.trim(self.emit(a.lane, |ins| ins.iadd(a.register, b.register)))
    }

    pub fn sub(&self, a: Number, b: Number) -> Number {
        self.trim(self.emit(a.lane, |ins| ins.isub(a.register, b.register)))
    }

    pub fn mul(&self, a: Number, b: Number) -> Number {
        self.trim(self.emit(a.lane, |ins| ins.imul(a.register, b.register)))
    }

    pub fn and(&self, a: Number, b: Number) -> Number {
        self.emit(a.lane, |ins| ins.band(a.register, b.register))
    }

    pub fn or(&self, a: Number, b: Number) -> Number {
        self.emit(a.lane, |ins| ins.bor(a.register, b.register))
    }

    pub fn xor(&self, a: Number, b: Number) -> Number {
        self.emit(a.lane, |ins| ins.bxor(a.register, b.register))
    }

    pub fn not(&self, x: Number) -> Number {
        self.xor(x, self.all_ones(x.lane))
    }

    pub fn div(&self, a: Number, b: Number, sign: Sign) -> Number {
        let lane = a.lane;
        let [a, b] = [a, b].map(|x| self.fill_register(x, sign));
        let quotient = match (a.lane, sign) {
            (Lane::Int(128), Sign::Signed) => self.call_for("__divti3", &[a, b], a.lane),
            (Lane::Int(128), Sign::Unsigned) => self.call_for("__udivti3", &[a, b], a.lane),
            (_, Sign::Signed) => self.emit(a.lane, |ins| ins.sdiv(a.register, b.register)),
            (_, Sign::Unsigned) => self.emit(a.lane, |ins| ins.udiv(a.register, b.register)),
        };
        self.resize(quotient, lane.width())
    }

    pub fn rem(&self, a: Number, b: Number, sign: Sign) -> Number {
        let lane = a.lane;
        let [a, b] = [a, b].map(|x| self.fill_register(x, sign));
        let remainder = match (a.lane, sign) {
            (Lane::Int(128), Sign::Signed) => self.call_for("__modti3", &[a, b], a.lane),
            (Lane::Int(128), Sign::Unsigned) => self.call_for("__umodti3", &[a, b], a.lane),
            (_, Sign::Signed) => self.emit(a.lane, |ins| ins.srem(a.register, b.register)),
            (_, Sign::Unsigned) => self.emit(a.lane, |ins| ins.urem(a.register, b.register)),
        };
        self.resize(remainder, lane.width())
    }

    /// An amount may have any width, but not all of Cranelift's back ends take one of 128 bits.
    fn amount(&self, amount: Number) -> clif::Value {
        if amount.width() > 64 { self.resize(amount, 64).register } else { amount.register }
    }

    pub fn shift_left(&self, x: Number, amount: Number) -> Number {
        let amount = self.amount(amount);
        self.trim(self.emit(x.lane, |ins| ins.ishl(x.register, amount)))
    }

    pub fn shift_right(&self, x: Number, amount: Number, sign: Sign) -> Number {
        let amount = self.amount(amount);
        let full = self.fill_register(x, sign).register;
        match sign {
            Sign::Signed => self.trim(self.emit(x.lane, |ins| ins.sshr(full, amount))),
            Sign::Unsigned => self.emit(x.lane, |ins| ins.ushr(full, amount)),
        }
    }

    pub fn shift_left_by(&self, x: Number, bits: u32) -> Number {
        if bits == 0 { x } else { self.shift_left(x, self.constant(Lane::INT, bits.into())) }
    }

    /// Shifts zeros in.
    pub fn shift_right_by(&self, x: Number, bits: u32) -> Number {
        if bits == 0 { x } else { self.shift_right(x, self.constant(Lane::INT, bits.into()), Sign::Unsigned) }
    }

    pub fn compare(&self, condition: IntCC, a: Number, b: Number) -> Number {
        let sign = if condition.unsigned() == condition { Sign::Unsigned } else { Sign::Signed };
        let [a, b] = [a, b].map(|x| self.fill_register(x, sign).register);
        self.emit(Lane::BOOL, |ins| ins.icmp(condition, a, b))
    }

    pub fn equal(&self, a: Number, b: Number) -> Number {
        self.compare(IntCC::Equal, a, b)
    }

    pub fn differs(&self, a: Number, b: Number) -> Number {
        self.compare(IntCC::NotEqual, a, b)
    }

    pub fn less(&self, a: Number, b: Number, sign: Sign) -> Number {
        self.compare(if sign == Sign::Signed { IntCC::SignedLessThan } else { IntCC::UnsignedLessThan }, a, b)
    }

    pub fn is_zero(&self, x: Number) -> Number {
        self.equal(x, self.zero(x.lane))
    }

    pub fn is_negative(&self, x: Number) -> Number {
        self.less(x, self.zero(x.lane), Sign::Signed)
    }

    pub fn min(&self, a: Number, b: Number, sign: Sign) -> Number {
        self.select(self.less(a, b, sign), a, b)
    }

    pub fn max(&self, a: Number, b: Number, sign: Sign) -> Number {
        self.select(self.less(a, b, sign), b, a)
    }

    pub fn abs(&self, x: Number) -> Number {
        self.select(self.is_negative(x), self.sub(self.zero(x.lane), x), x)
    }
}
