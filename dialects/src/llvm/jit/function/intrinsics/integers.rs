//! The intrinsics on integers, for one lane.

use cranelift_codegen::ir::InstBuilder;

use super::{Outcome, Use};
use crate::llvm::jit::emit::{Code, Number};
use crate::llvm::jit::shapes::Lane;
use crate::shared::integers::Sign::{self, Signed, Unsigned};

pub(super) fn compute(code: &Code<'_>, call: &Use<'_>, numbers: &[Number]) -> Option<Outcome> {
    let x = numbers[0];
    let spare_bits = x.lane.register().bits() - x.width();
    let number = match (call.name, numbers) {
        // A second operand of these three says only which inputs give poison.
        ("abs", _) => code.abs(x),
        ("ctlz", _) => code.sub(code.emit(x.lane, |ins| ins.clz(x.register)), small(code, x, spare_bits)),
        ("cttz", _) => {
            let zeros = code.emit(x.lane, |ins| ins.ctz(x.register));
            if spare_bits == 0 {
                zeros
            } else {
                code.select(code.is_zero(x), small(code, x, x.width()), zeros)
            }
        }
        ("ctpop", [_]) => code.emit(x.lane, |ins| ins.popcnt(x.register)),
        ("bitreverse", [_]) => {
            code.shift_right_by(code.emit(x.lane, |ins| ins.bitrev(x.register)), spare_bits)
        }
        ("bswap", [_]) if x.width().is_multiple_of(16) => {
            code.shift_right_by(code.emit(x.lane, |ins| ins.bswap(x.register)), spare_bits)
        }
        ("ptrmask", &[_, mask]) if mask.lane.is_int() => code.and(x, code.resize_as(mask, x.width(), Signed)),
        _ if numbers.iter().any(|number| number.lane != x.lane) => return None,
        ("fshl", &[high, low, amount]) => funnel_shift(code, high, low, amount, true),
        ("fshr", &[high, low, amount]) => funnel_shift(code, high, low, amount, false),
        (name, &[a, b]) => {
            let sign = if name.starts_with('s') { Signed } else { Unsigned };
            return with_sign(code, name.strip_prefix(['s', 'u'])?, a, b, sign, *call.result.first()?);
        }
        _ => return None,
    };
    Some(Outcome::One(number))
}

/// The intrinsics whose `name` follows an `s` or a `u`.
fn with_sign(code: &Code<'_>, name: &str, a: Number, b: Number, sign: Sign, result: Lane) -> Option<Outcome> {
    if let Some(operation) = name.strip_suffix(".with.overflow") {
        let (wrapped, overflows) = overflowing(code, operation, a, b, sign)?;
        return Some(Outcome::Pair(wrapped, overflows));
    }
    Some(Outcome::One(match name {
        "min" => code.min(a, b, sign),
        "max" => code.max(a, b, sign),
        "cmp" => {
            let is_less = |a, b| code.resize(code.less(a, b, sign), result.width());
            code.sub(is_less(b, a), is_less(a, b))
        }
        "add.sat" | "sub.sat" | "shl.sat" => {
            let (wrapped, overflows) = overflowing(code, name.strip_suffix(".sat")?, a, b, sign)?;
            let [least, greatest] = [code.least(a.lane, sign), code.greatest(a.lane, sign)];
            // A signed result overflows towards the side that the first operand is on.
            let limit = match sign {
                Signed => code.select(code.is_negative(a), least, greatest),
                Unsigned if name == "sub.sat" => least,
                Unsigned => greatest,
            };
            code.select(overflows, limit, wrapped)
        }
        _ => return None,
    }))
}

/// The wrapped result, and whether it differs from the true one.
fn overflowing(
    code: &Code<'_>,
    operation: &str,
    a: Number,
    b: Number,
    sign: Sign,
) -> Option<(Number, Number)> {
    let result = match operation {
        "add" => code.add(a, b),
        "sub" => code.sub(a, b),
        "mul" => code.mul(a, b),
        "shl" => code.shift_left(a, b),
        _ => return None,
    };
    let overflows = match (operation, sign) {
        ("add", Unsigned) => code.less(result, a, Unsigned),
        ("sub", Unsigned) => code.less(a, b, Unsigned),
        ("add", Signed) => code.is_negative(code.and(code.xor(result, a), code.xor(result, b))),
        ("sub", Signed) => code.is_negative(code.and(code.xor(result, a), code.xor(a, b))),
        ("shl", _) => code.differs(code.shift_right(result, b, sign), a),
        _ => product_overflows(code, a, b, sign),
    };
    Some((result, overflows))
}

fn product_overflows(code: &Code<'_>, a: Number, b: Number, sign: Sign) -> Number {
    if a.width() <= 64 {
        let wide = |x: Number| code.resize_as(x, if x.width() <= 32 { 64 } else { 128 }, sign);
        return code.differs(code.mul(wide(a), wide(b)), wide(code.mul(a, b)));
    }
    // No register is twice as wide. The magnitude of the product fits if `b <= limit / a`.
    let (limit, a, b) = match sign {
        Unsigned => (code.all_ones(a.lane), a, b),
        Signed => {
            let is_negative = code.is_negative(code.xor(a, b));
            let limit = code.select(is_negative, code.least(a.lane, sign), code.greatest(a.lane, sign));
            (limit, code.abs(a), code.abs(b))
        }
    };
    let divisor = code.max(a, small(code, a, 1), Unsigned);
    code.and(code.not(code.is_zero(a)), code.less(code.div(limit, divisor, Unsigned), b, Unsigned))
}

fn funnel_shift(code: &Code<'_>, high: Number, low: Number, amount: Number, is_left: bool) -> Number {
    let lane = high.lane;
    if high.register == low.register && lane.fills_register() && lane.width() <= 64 {
        let (x, amount) = (high.register, amount.register);
        return code.emit(lane, |ins| if is_left { ins.rotl(x, amount) } else { ins.rotr(x, amount) });
    }
    // An integer of one bit can't hold its own width.
    let amount = code.resize(amount, lane.width().max(8));
    let width = small(code, amount, lane.width());
    let amount = if lane.width().is_power_of_two() {
        code.and(amount, small(code, amount, lane.width() - 1))
    } else {
        code.rem(amount, width, Unsigned)
    };
    let rest = code.sub(width, amount);
    let (left, right, unshifted) = if is_left { (amount, rest, high) } else { (rest, amount, low) };
    let shifted = code.or(code.shift_left(high, left), code.shift_right(low, right, Unsigned));
    code.select(code.is_zero(amount), unshifted, shifted)
}

/// `value` in the width of `like`.
fn small(code: &Code<'_>, like: Number, value: u32) -> Number {
    code.constant(like.lane, value.into())
}
