//! Arithmetic on integers, and on vectors of them.
//!
//! A fold needn't look at the flags: where they make a result poison, any value may stand for it.

use odessa::interfaces::{ConditionallySpeculatable, Constants, FoldResult, Speculatability};
use odessa::prelude::*;
use odessa::traits::NoMemoryEffect;

use crate::llvm::{IntegerOverflowFlags, Integers, Llvm};
use crate::shared::integers::IntOp;
use crate::shared::integers::Sign::{Signed, Unsigned};

/// Declares an op of two integers. Its `flags` are `overflow`, `exact`, `disjoint` or `none`.
macro_rules! binary_op {
    ($(#[$doc:meta])* $op:ident { name: $name:literal, traits: [$($traits:tt)*], flags: $flags:ident, computes: $rule:expr }) => {
        with_flags! { $flags, [$(#[$doc])*], $op, $name, [$($traits)*] }

        impl $op {
            const RULE: IntOp = $rule;

            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
                fold(ir, Self::RULE, [self.lhs(ir), self.rhs(ir)], [known.lhs(), known.rhs()])
            }
        }
    };
}

macro_rules! with_flags {
    (overflow, $($header:tt)*) => {
        declare! { $($header)*, "$lhs `,` $rhs (`overflow` `<` $overflow_flags^ `>`)?", {
            /// Which overflows make the result poison.
            #[field(name = "overflowFlags", default = IntegerOverflowFlags::None)]
            overflow_flags: Attr<IntegerOverflowFlags>,
        } }
    };
    (exact, $($header:tt)*) => {
        declare! { $($header)*, "(`exact` $is_exact^)? $lhs `,` $rhs", {
            /// Whether a remainder makes the result poison.
            #[field(name = "isExact")]
            is_exact: Attr<UnitAttr>,
        } }
    };
    (disjoint, $($header:tt)*) => {
        declare! { $($header)*, "(`disjoint` $is_disjoint^)? $lhs `,` $rhs", {
            /// Whether a bit that both operands have makes the result poison.
            #[field(name = "isDisjoint")]
            is_disjoint: Attr<UnitAttr>,
        } }
    };
    (none, $($header:tt)*) => {
        declare! { $($header)*, "$lhs `,` $rhs", {} }
    };
}

macro_rules! declare {
    ([$(#[$doc:meta])*], $op:ident, $name:literal, [$($traits:tt)*], $operands:literal, { $($flags:tt)* }) => {
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = llvm.", $name, " %a, %b : i32\n```")]
        #[op(
            dialect = Llvm,
            name = $name,
            traits = [SameOperandsAndResultType, $($traits)*],
            format = concat!($operands, " attr-dict `:` type($res)"),
            fold = Self::folded
        )]
        pub struct $op {
            lhs: Operand<Integers>,
            rhs: Operand<Integers>,
            $($flags)*
            res: OpResult<Integers>,
        }
    };
}

/// Declares a division or a remainder, which may trap.
macro_rules! division_op {
    ($(#[$doc:meta])* $op:ident { name: $name:literal, flags: $flags:ident, computes: $rule:expr }) => {
        binary_op! {
            $(#[$doc])*
            $op { name: $name, traits: [NoMemoryEffect, ConditionallySpeculatable], flags: $flags, computes: $rule }
        }

        impl ConditionallySpeculatable for $op {
            fn speculatability(&self, ir: &Ir) -> Speculatability {
                Self::RULE.speculatability(self.rhs(ir).constant(ir).and_then(|divisor| divisor.uniform_int(ir)))
            }
        }
    };
}

binary_op! {
    /// Adds.
    AddOp { name: "add", traits: [Pure, Commutative], flags: overflow, computes: IntOp::Add }
}
binary_op! {
    /// Subtracts.
    SubOp { name: "sub", traits: [Pure], flags: overflow, computes: IntOp::Sub }
}
binary_op! {
    /// Multiplies.
    MulOp { name: "mul", traits: [Pure, Commutative], flags: overflow, computes: IntOp::Mul }
}
division_op! {
    /// Divides unsigned integers.
    UDivOp { name: "udiv", flags: exact, computes: IntOp::Div(Unsigned) }
}
division_op! {
    /// Divides signed integers, rounding towards zero.
    SDivOp { name: "sdiv", flags: exact, computes: IntOp::Div(Signed) }
}
division_op! {
    /// The remainder of an unsigned division.
    URemOp { name: "urem", flags: none, computes: IntOp::Rem(Unsigned) }
}
division_op! {
    /// The remainder of a signed division, with the sign of the dividend.
    SRemOp { name: "srem", flags: none, computes: IntOp::Rem(Signed) }
}
binary_op! {
    /// The bits that both have.
    AndOp { name: "and", traits: [Pure, Commutative], flags: none, computes: IntOp::And }
}
binary_op! {
    /// The bits that either has.
    OrOp { name: "or", traits: [Pure, Commutative], flags: disjoint, computes: IntOp::Or }
}
binary_op! {
    /// The bits that only one has.
    XOrOp { name: "xor", traits: [Pure, Commutative], flags: none, computes: IntOp::Xor }
}
binary_op! {
    /// Shifts to the left. Shifting by the width or more gives poison, as it does for the other shifts.
    ShlOp { name: "shl", traits: [Pure], flags: overflow, computes: IntOp::Shl }
}
binary_op! {
    /// Shifts to the right, filling with zeros.
    LShrOp { name: "lshr", traits: [Pure], flags: exact, computes: IntOp::Shr(Unsigned) }
}
binary_op! {
    /// Shifts to the right, filling with the sign.
    AShrOp { name: "ashr", traits: [Pure], flags: exact, computes: IntOp::Shr(Signed) }
}

fn fold(ir: &Ir, rule: IntOp, operands: [Value; 2], known: [Option<Attribute>; 2]) -> Option<FoldResult> {
    let [left, right] = known.map(|constant| constant?.uniform_int(ir));
    match (left, right) {
        (Some(left), Some(right)) => {
            Attribute::filled(ir, operands[0].ty(ir), rule.evaluate(&left, &right)?).map(FoldResult::from)
        }
        (_, right) => rule.simplify(ir, operands, right.as_ref()),
    }
}
