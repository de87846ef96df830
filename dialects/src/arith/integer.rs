//! Binary integer ops.
//!
//! They differ only in their traits, their flags and the [`IntOp`] that they compute, so one macro declares each. An
//! op folds unless its result would be undefined or poison.

use odessa::Int;
use odessa::interfaces::{ConditionallySpeculatable, Constants, FoldResult, Speculatability};
use odessa::prelude::*;
use odessa::traits::{ElementwiseMappable, Idempotent, NoMemoryEffect};

use super::{Arith, IntegerLike, Overflow};
use crate::shared::integers::Sign::{Signed, Unsigned};
use crate::shared::integers::{IntOp, Sign};

/// Declares an op of two integers. Its `flags` are `overflow`, `exact` or `none`.
macro_rules! binary_op {
    ($(#[$doc:meta])* $op:ident { name: $name:literal, traits: $traits:tt, flags: $flags:ident, computes: $rule:expr }) => {
        with_flags! { $flags, $op, $(#[$doc])* name: $name, traits: $traits }

        impl $op {
            const RULE: IntOp = $rule;

            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
                fold(*self, ir, Self::RULE, [known.lhs(), known.rhs()], self.promise(ir))
            }
        }
    };
}

/// Gives an op the syntax and the field of its flags, and the [`Promise`] that they make.
macro_rules! with_flags {
    (overflow, $op:ident, $($header:tt)*) => {
        declare! {
            $($header)*,
            format: "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)",
            struct $op {
                /// Which kinds of overflow make the result poison.
                #[field(name = "overflowFlags", default = Overflow::None)]
                overflow: Attr<Overflow>,
            }
        }

        impl $op {
            fn promise(self, ir: &Ir) -> Promise {
                Promise::NoOverflow(self.overflow(ir))
            }
        }
    };
    (exact, $op:ident, $($header:tt)*) => {
        declare! {
            $($header)*,
            format: "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($result)",
            struct $op {
                /// Whether a remainder makes the result poison.
                #[field(name = "isExact")]
                exact: Attr<UnitAttr>,
            }
        }

        impl $op {
            fn promise(self, ir: &Ir) -> Promise {
                if self.exact(ir) { Promise::Exact } else { Promise::Nothing }
            }
        }
    };
    (none, $op:ident, $($header:tt)*) => {
        declare! { $($header)*, format: "$lhs `,` $rhs attr-dict `:` type($result)", struct $op {} }

        impl $op {
            fn promise(self, _: &Ir) -> Promise {
                Promise::Nothing
            }
        }
    };
}

/// What all these ops have in common.
macro_rules! declare {
    (
        $(#[$doc:meta])* name: $name:literal, traits: [$($trait:path),*], format: $format:literal,
        struct $op:ident { $($flags:tt)* }
    ) => {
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
    };
}

binary_op! {
    /// Adds.
    AddIOp { name: "addi", traits: [Pure, Commutative], flags: overflow, computes: IntOp::Add }
}
binary_op! {
    /// Subtracts.
    SubIOp { name: "subi", traits: [Pure], flags: overflow, computes: IntOp::Sub }
}
binary_op! {
    /// Multiplies.
    MulIOp { name: "muli", traits: [Pure, Commutative], flags: overflow, computes: IntOp::Mul }
}
binary_op! {
    /// Shifts left. Shifting by the width or more gives poison.
    ShLIOp { name: "shli", traits: [Pure], flags: overflow, computes: IntOp::Shl }
}
binary_op! {
    /// Divides unsigned integers, rounding down. Dividing by zero is undefined.
    DivUIOp { name: "divui", traits: [ConditionallySpeculatable], flags: exact, computes: IntOp::Div(Unsigned) }
}
binary_op! {
    /// Divides signed integers, rounding towards zero. Dividing by zero, or the least value by -1, is undefined.
    DivSIOp { name: "divsi", traits: [ConditionallySpeculatable], flags: exact, computes: IntOp::Div(Signed) }
}
binary_op! {
    /// Shifts right, filling with zeros. Shifting by the width or more gives poison.
    ShRUIOp { name: "shrui", traits: [Pure], flags: exact, computes: IntOp::Shr(Unsigned) }
}
binary_op! {
    /// Shifts right, filling with the sign. Shifting by the width or more gives poison.
    ShRSIOp { name: "shrsi", traits: [Pure], flags: exact, computes: IntOp::Shr(Signed) }
}
binary_op! {
    /// Divides unsigned integers, rounding up.
    CeilDivUIOp { name: "ceildivui", traits: [ConditionallySpeculatable], flags: none, computes: IntOp::CeilDiv(Unsigned) }
}
binary_op! {
    /// Divides signed integers, rounding up.
    CeilDivSIOp { name: "ceildivsi", traits: [ConditionallySpeculatable], flags: none, computes: IntOp::CeilDiv(Signed) }
}
binary_op! {
    /// Divides signed integers, rounding down.
    FloorDivSIOp { name: "floordivsi", traits: [ConditionallySpeculatable], flags: none, computes: IntOp::FloorDiv }
}
binary_op! {
    /// What `arith.divui` leaves over.
    RemUIOp { name: "remui", traits: [ConditionallySpeculatable], flags: none, computes: IntOp::Rem(Unsigned) }
}
binary_op! {
    /// What `arith.divsi` leaves over, with the sign of the left operand.
    RemSIOp { name: "remsi", traits: [ConditionallySpeculatable], flags: none, computes: IntOp::Rem(Signed) }
}
binary_op! {
    /// The bits that both operands have.
    AndIOp { name: "andi", traits: [Pure, Commutative, Idempotent], flags: none, computes: IntOp::And }
}
binary_op! {
    /// The bits that either operand has.
    OrIOp { name: "ori", traits: [Pure, Commutative, Idempotent], flags: none, computes: IntOp::Or }
}
binary_op! {
    /// The bits that just one operand has.
    XOrIOp { name: "xori", traits: [Pure, Commutative], flags: none, computes: IntOp::Xor }
}
binary_op! {
    /// The greater of two signed integers.
    MaxSIOp { name: "maxsi", traits: [Pure, Commutative], flags: none, computes: IntOp::Max(Signed) }
}
binary_op! {
    /// The greater of two unsigned integers.
    MaxUIOp { name: "maxui", traits: [Pure, Commutative], flags: none, computes: IntOp::Max(Unsigned) }
}
binary_op! {
    /// The lesser of two signed integers.
    MinSIOp { name: "minsi", traits: [Pure, Commutative], flags: none, computes: IntOp::Min(Signed) }
}
binary_op! {
    /// The lesser of two unsigned integers.
    MinUIOp { name: "minui", traits: [Pure, Commutative], flags: none, computes: IntOp::Min(Unsigned) }
}

/// A division may be speculated if its divisor is a constant that can't make it trap.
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
    let &[lhs, rhs] = op.operands(ir) else { return None };
    let &[result] = op.results(ir) else { return None };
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
    let least = *right == Int::signed_min(right.width());
    let greatest = *right == Int::signed_max(right.width());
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
