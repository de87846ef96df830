//! What the binary integer ops of `arith` and `index` compute.

use std::cmp::Ordering;

use odessa::Int;
use odessa::interfaces::{FoldResult, Speculatability};
use odessa::prelude::*;

/// How the bits of an integer are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub(crate) fn is_signed(self) -> bool {
        self == Sign::Signed
    }

    pub(crate) fn resize(self, value: &Int, width: u32) -> Int {
        if self.is_signed() { value.resize_signed(width) } else { value.resize_unsigned(width) }
    }
}

/// An operation on two integers, apart from any dialect's op.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(any(feature = "arith", feature = "index")), allow(dead_code, reason = "llvm lacks some"))]
pub(crate) enum IntOp {
    Add,
    Sub,
    Mul,
    Div(Sign),
    CeilDiv(Sign),
    FloorDiv,
    Rem(Sign),
    And,
    Or,
    Xor,
    Shl,
    Shr(Sign),
    Min(Sign),
    Max(Sign),
}

impl IntOp {
    /// The result, unless it is undefined.
    pub(crate) fn evaluate(self, a: &Int, b: &Int) -> Option<Int> {
        let amount = || b.to_u64().filter(|&amount| amount < a.width().into()).map(|amount| amount as u32);
        let pick =
            |sign: Sign, wanted| if a.compare(b, sign.is_signed()) == wanted { a.clone() } else { b.clone() };
        Some(match self {
            IntOp::Add => a.wrapping_add(b),
            IntOp::Sub => a.wrapping_sub(b),
            IntOp::Mul => a.wrapping_mul(b),
            IntOp::Div(sign) => a.checked_div(b, sign.is_signed())?,
            IntOp::CeilDiv(sign) => a.checked_div_ceil(b, sign.is_signed())?,
            IntOp::FloorDiv => a.checked_div_floor(b, true)?,
            IntOp::Rem(sign) => a.checked_rem(b, sign.is_signed())?,
            IntOp::And => a.and(b),
            IntOp::Or => a.or(b),
            IntOp::Xor => a.xor(b),
            IntOp::Shl => a.shift_left(amount()?),
            IntOp::Shr(Sign::Signed) => a.shift_right_signed(amount()?),
            IntOp::Shr(Sign::Unsigned) => a.shift_right_unsigned(amount()?),
            IntOp::Min(sign) => pick(sign, Ordering::Less),
            IntOp::Max(sign) => pick(sign, Ordering::Greater),
        })
    }

    /// What the op comes to by an identity, where `right` is the value of `rhs` if that is known.
    pub(crate) fn simplify(self, ir: &Ir, [lhs, rhs]: [Value; 2], right: Option<&Int>) -> Option<FoldResult> {
        let zero = || {
            let width = lhs.ty(ir).element_type_or_self(ir).int_width(ir)?;
            Attribute::filled(ir, lhs.ty(ir), Int::zero(width)).map(FoldResult::from)
        };
        let is = |test: fn(&Int) -> bool| right.is_some_and(test);
        let is_zero = is(Int::is_zero);
        let one = is(Int::is_one);
        let all_ones = is(Int::is_all_ones);
        match self {
            IntOp::Sub | IntOp::Xor if lhs == rhs => zero(),
            IntOp::And | IntOp::Or | IntOp::Min(_) | IntOp::Max(_) if lhs == rhs => Some(lhs.into()),
            IntOp::Add | IntOp::Sub | IntOp::Or | IntOp::Xor | IntOp::Shl | IntOp::Shr(_) if is_zero => {
                Some(lhs.into())
            }
            IntOp::Mul | IntOp::Div(_) | IntOp::CeilDiv(_) | IntOp::FloorDiv if one => Some(lhs.into()),
            IntOp::Rem(_) if one => zero(),
            IntOp::Mul | IntOp::And | IntOp::Min(Sign::Unsigned) if is_zero => Some(rhs.into()),
            IntOp::Max(Sign::Unsigned) if is_zero => Some(lhs.into()),
            IntOp::And | IntOp::Min(Sign::Unsigned) if all_ones => Some(lhs.into()),
            IntOp::Or | IntOp::Max(Sign::Unsigned) if all_ones => Some(rhs.into()),
            _ => None,
        }
    }

    /// A division is safe only by a constant that is not 0 and, if it is signed, not -1.
    pub(crate) fn speculatability(self, divisor: Option<Int>) -> Speculatability {
        let sign = match self {
            IntOp::Div(sign) | IntOp::CeilDiv(sign) | IntOp::Rem(sign) => sign,
            IntOp::FloorDiv => Sign::Signed,
            _ => return Speculatability::Yes,
        };
        let traps = |divisor: Int| divisor.is_zero() || sign.is_signed() && divisor.is_all_ones();
        if divisor.is_none_or(traps) { Speculatability::No } else { Speculatability::Yes }
    }
}

/// Declares an enum of the ten integer comparisons, which `arith` and `index` each have one of.
macro_rules! comparisons {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        pub enum $name {
            /// Equal.
            Eq,
            /// Not equal.
            Ne,
            /// Less, signed.
            Slt,
            /// Less or equal, signed.
            Sle,
            /// Greater, signed.
            Sgt,
            /// Greater or equal, signed.
            Sge,
            /// Less, unsigned.
            Ult,
            /// Less or equal, unsigned.
            Ule,
            /// Greater, unsigned.
            Ugt,
            /// Greater or equal, unsigned.
            Uge,
        }

        impl $name {
            /// Whether it holds between `a` and `b`, which have one width.
            pub fn holds(self, a: &odessa::Int, b: &odessa::Int) -> bool {
                self.holds_for(a.compare(b, matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)))
            }

            pub(crate) fn holds_for(self, order: std::cmp::Ordering) -> bool {
                match self {
                    Self::Eq => order.is_eq(),
                    Self::Ne => order.is_ne(),
                    Self::Slt | Self::Ult => order.is_lt(),
                    Self::Sle | Self::Ule => order.is_le(),
                    Self::Sgt | Self::Ugt => order.is_gt(),
                    Self::Sge | Self::Uge => order.is_ge(),
                }
            }
        }
    };
}
pub(crate) use comparisons;
