//! Integer ops that also give the part of the result that does not fit.

use odessa::Int;
use odessa::interfaces::{Constants, FoldResult};
use odessa::prelude::*;
use odessa::traits::ElementwiseMappable;

use super::{Arith, BoolLike, IntegerLike};

/// Adds unsigned integers, and tells whether the sum wrapped.
///
/// ```mlir
/// %sum, %carry = arith.addui_extended %a, %b : i32, i1
/// ```
#[op(
    dialect = Arith,
    name = "addui_extended",
    traits = [Pure, Commutative, ElementwiseMappable],
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
    fold = Self::folded
)]
pub struct AddUIExtendedOp {
    /// The left operand.
    #[field(same_type = sum)]
    lhs: Operand<IntegerLike>,
    /// The right operand.
    #[field(same_type = sum)]
    rhs: Operand<IntegerLike>,
    /// The sum, wrapped.
    #[field(hint = "sum")]
    sum: OpResult<IntegerLike>,
    /// The carry.
    #[field(hint = "overflow")]
    overflow: OpResult<BoolLike>,
}

impl AddUIExtendedOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<[FoldResult; 2]> {
        let right = known.rhs()?.uniform_int(ir)?;
        let (sum, carry) = if right.is_zero() {
            (self.lhs(ir).into(), false)
        } else {
            let (sum, carry) = known.lhs()?.uniform_int(ir)?.overflowing_add(&right, false);
            (Attribute::filled(ir, self.sum(ir).ty(ir), sum)?.into(), carry)
        };
        Some([sum, Attribute::filled(ir, self.overflow(ir).ty(ir), Int::from_bool(carry))?.into()])
    }
}

/// Declares multiplications that give both halves of the product.
macro_rules! products {
    ($($(#[$doc:meta])* $op:ident { name: $name:literal, signed: $signed:literal })*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%low, %high = arith.", $name, " %a, %b : i32\n```")]
        #[op(
            dialect = Arith,
            name = $name,
            traits = [Pure, Commutative, ElementwiseMappable],
            format = "$lhs `,` $rhs attr-dict `:` type($lhs)",
            fold = Self::folded
        )]
        pub struct $op {
            /// The left operand.
            lhs: Operand<IntegerLike>,
            /// The right operand.
            #[field(same_type = lhs)]
            rhs: Operand<IntegerLike>,
            /// The lower half of the product.
            #[field(same_type = lhs, hint = "low")]
            low: OpResult<IntegerLike>,
            /// The upper half.
            #[field(same_type = lhs, hint = "high")]
            high: OpResult<IntegerLike>,
        }

        impl $op {
            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<[Attribute; 2]> {
                let b = known.rhs()?.uniform_int(ir)?;
                let a = if b.is_zero() { b.clone() } else { known.lhs()?.uniform_int(ir)? };
                let half = |value| Attribute::filled(ir, self.low(ir).ty(ir), value);
                Some([half(a.wrapping_mul(&b))?, half(a.mul_high(&b, $signed))?])
            }
        }
    )*};
}

products! {
    /// Multiplies signed integers into a product of twice their width.
    MulSIExtendedOp { name: "mulsi_extended", signed: true }
    /// Multiplies unsigned integers into a product of twice their width.
    MulUIExtendedOp { name: "mului_extended", signed: false }
}
