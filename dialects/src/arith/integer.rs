//! Binary integer ops.

use odessa::Int;
use odessa::interfaces::{ConditionallySpeculatable, Constants, FoldResult, Speculatability};
use odessa::prelude::*;
use odessa::traits::{ElementwiseMappable, NoMemoryEffect};

use super::{Arith, IntegerLike, Overflow};
use crate::shared::integers::Sign::{Signed, Unsigned};
use crate::shared::integers::{IntOp, Sign};

/// Declares ops that share a format and the `flags` field, if any. `promise` tells whether the flags hold.
macro_rules! binary {
    ($format:literal, $flags:tt, $promise:expr; $($(#[$doc:meta])* $op:ident = $name:literal, $traits:tt, $rule:expr;)*) => {
        $(binary!(@one $format, $flags, $promise; $(#[$doc])* $op = $name, $traits, $rule);)*
    };
    (@one $format:literal, {$($flags:tt)*}, $promise:expr; $(#[$doc:meta])* $op:ident = $name:literal, [$($trait:path),*], $rule:expr) => {
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = arith.", $name, " %a, %b : i32\n```")]
        #[op(
            dialect = Arith,
            name = $name,
            traits = [$($trait,)* NoMemoryEffect, ElementwiseMappable, SameOperandsAndResultType],
            format = $format,
            fold = Self::folded
        )]
        pub struct $op {
            /// The left operand.
            lhs: Operand<IntegerLike>,
            /// The right operand.
            rhs: Operand<IntegerLike>,
            $($flags)*
            /// The result.
            result: OpResult<IntegerLike>,
        }

        impl $op {
            const RULE: IntOp = $rule;

            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
                let promise: fn(Self, &Ir) -> Promise = $promise;
                fold(*self, ir, Self::RULE, [known.lhs(), known.rhs()], promise(self, ir))
            }
        }
    };
}

binary! {
    "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)",
    {
        /// Which kinds of overflow make the result poison.
        #[field(name = "overflowFlags", default = Overflow::None)]
        overflow: Attr<Overflow>,
    },
    |op, ir| Promise::NoOverflow(op.overflow(ir));

    /// Adds.
    AddIOp = "addi", [Pure, Commutative], IntOp::Add;
    /// Subtracts.
    SubIOp = "subi", [Pure], IntOp::Sub;
    /// Multiplies.
    MulIOp = "muli", [Pure, Commutative], IntOp::Mul;
    /// Shifts left. Shifting by the width or more gives poison.
    ShLIOp = "shli", [Pure], IntOp::Shl;
}

binary! {
    "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($result)",
    {
        /// Whether a remainder makes the result poison.
        #[field(name = "isExact")]
        exact: Attr<UnitAttr>,
    },
    |op, ir| if op.exact(ir) { Promise::Exact } else { Promise::Nothing };

    /// Divides unsigned integers, rounding down. Dividing by zero is undefined.
    DivUIOp = "divui", [ConditionallySpeculatable], IntOp::Div(Unsigned);
    /// Divides signed integers, rounding towards zero. Dividing by zero, or the least value by -1, is undefined.
    DivSIOp = "divsi", [ConditionallySpeculatable], IntOp::Div(Signed);
    /// Shifts right, filling with zeros. Shifting by the width or more gives poison.
    ShRUIOp = "shrui", [Pure], IntOp::Shr(Unsigned);
    /// Shifts right, filling with the sign. Shifting by the width or more gives poison.
    ShRSIOp = "shrsi", [Pure], IntOp::Shr(Signed);
}

binary! {
    "$lhs `,` $rhs attr-dict `:` type($result)", {}, |_, _| Promise::Nothing;

    /// Divides unsigned integers, rounding up.
    CeilDivUIOp = "ceildivui", [ConditionallySpeculatable], IntOp::CeilDiv(Unsigned);
    /// Divides signed integers, rounding up.
    CeilDivSIOp = "ceildivsi", [ConditionallySpeculatable], IntOp::CeilDiv(Signed);
    /// Divides signed integers, rounding down.
    FloorDivSIOp = "floordivsi", [ConditionallySpeculatable], IntOp::FloorDiv;
    /// What `arith.divui` leaves over.
    RemUIOp = "remui", [ConditionallySpeculatable], IntOp::Rem(Unsigned);
    /// What `arith.divsi` leaves over, with the sign of the left operand.
    RemSIOp = "remsi", [ConditionallySpeculatable], IntOp::Rem(Signed);
    /// The bits that both operands have.
    AndIOp = "andi", [Pure, Commutative, odessa::traits::Idempotent], IntOp::And;
    /// The bits that either operand has.
    OrIOp = "ori", [Pure, Commutative, odessa::traits::Idempotent], IntOp::Or;
    /// The bits that just one operand has.
    XOrIOp = "xori", [Pure, Commutative], IntOp::Xor;
    /// The greater of two signed integers.
    MaxSIOp = "maxsi", [Pure, Commutative], IntOp::Max(Signed);
    /// The greater of two unsigned integers.
    MaxUIOp = "maxui", [Pure, Commutative], IntOp::Max(Unsigned);
    /// The lesser of two signed integers.
    MinSIOp = "minsi", [Pure, Commutative], IntOp::Min(Signed);
    /// The lesser of two unsigned integers.
    MinUIOp = "minui", [Pure, Commutative], IntOp::Min(Unsigned);
}

macro_rules! divisions {
    ($($op:ident),*) => {$(
        impl ConditionallySpeculatable for $op {
            fn speculatability(&self, ir: &Ir) -> Speculatability {
                Self::RULE.speculatability(self.rhs(ir).constant(ir).and_then(|divisor| divisor.uniform_int(ir)))
            }
        }
    )*};
}
divisions!(DivUIOp, DivSIOp, CeilDivUIOp, CeilDivSIOp, FloorDivSIOp, RemUIOp, RemSIOp);

/// What an op's flags say of its operands. Where that is false the result is poison, which is not folded.
enum Promise {
    Nothing,
    NoOverflow(Overflow),
    Exact,
}

impl Promise {
    fn holds(&self, rule: IntOp, a: &Int, b: &Int, result: &Int) -> bool {
        let undoes = |inverse: IntOp| inverse.evaluate(result, b).as_ref() == Some(a);
        let overflows = |sign: Sign| match rule {
            IntOp::Add => a.overflowing_add(b, sign.is_signed()).1,
            IntOp::Sub => a.overflowing_sub(b, sign.is_signed()).1,
            IntOp::Mul => a.overflowing_mul(b, sign.is_signed()).1,
            _ => !undoes(IntOp::Shr(sign)),
        };
        match self {
            Promise::Nothing => true,
            Promise::NoOverflow(flags) => {
                !(flags.contains(Overflow::Nsw) && overflows(Signed)
                    || flags.contains(Overflow::Nuw) && overflows(Unsigned))
            }
            Promise::Exact => undoes(if matches!(rule, IntOp::Shr(_)) { IntOp::Shl } else { IntOp::Mul }),
        }
    }
}

fn fold(op: Op, ir: &Ir, rule: IntOp, known: [Option<Attribute>; 2], promise: Promise) -> Option<FoldResult> {
    let (&[lhs, rhs], &[result]) = (op.operands(ir), op.results(ir)) else { return None };
    let [left, right] = known.map(|constant| constant?.uniform_int(ir));
    if let (Some(a), Some(b)) = (&left, &right) {
        let value = rule.evaluate(a, b).filter(|value| promise.holds(rule, a, b, value))?;
        return Attribute::filled(ir, result.ty(ir), value).map(FoldResult::from);
    }
    rule.simplify(ir, [lhs, rhs], right.as_ref())
        .or_else(|| signed_bound(rule, lhs, rhs, right.as_ref()?).map(FoldResult::from))
        .or_else(|| cancel(rule, lhs, rhs, ir).map(FoldResult::from))
}

/// The minimum or maximum with the least or the greatest value.
fn signed_bound(rule: IntOp, lhs: Value, rhs: Value, right: &Int) -> Option<Value> {
    let (least, greatest) =
        (*right == Int::signed_min(right.width()), *right == Int::signed_max(right.width()));
    match rule {
        IntOp::Min(Signed) if least => Some(rhs),
        IntOp::Max(Signed) if greatest => Some(rhs),
        IntOp::Min(Signed) | IntOp::Max(Signed) if least || greatest => Some(lhs),
        _ => None,
    }
}

/// An op that undoes the one before it: `(a - b) + b`, `(a + b) - b`, `(a ^ b) ^ b`.
fn cancel(rule: IntOp, lhs: Value, rhs: Value, ir: &Ir) -> Option<Value> {
    let other_operand = |op: Op, one: Value| match *op.operands(ir) {
        [a, b] if b == one => Some(a),
        [a, b] if a == one && op.has::<Commutative>(ir) => Some(b),
        _ => None,
    };
    let undo = |outer: Value, one: Value| match rule {
        IntOp::Add => other_operand(*outer.defined_by::<SubIOp>(ir)?, one),
        IntOp::Sub => other_operand(*outer.defined_by::<AddIOp>(ir)?, one),
        IntOp::Xor => other_operand(*outer.defined_by::<XOrIOp>(ir)?, one),
        _ => None,
    };
    undo(lhs, rhs).or_else(|| undo(rhs, lhs).filter(|_| rule != IntOp::Sub))
}
