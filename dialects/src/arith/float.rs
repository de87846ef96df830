//! Floating-point arithmetic. Results round to the nearest, ties to even.

use std::ops::{Add, Div, Mul, Rem, Sub};

use odessa::Float;
use odessa::interfaces::{Constants, FoldResult};
use odessa::prelude::*;
use odessa::traits::{ElementwiseMappable, Involution};

use super::{Arith, FastMath, FloatLike};

/// Flips the sign.
///
/// ```mlir
/// %r = arith.negf %a : f32
/// ```
#[op(
    dialect = Arith,
    name = "negf",
    traits = [Pure, Involution, ElementwiseMappable, SameOperandsAndResultType],
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    fold = Self::folded
)]
pub struct NegFOp {
    /// The operand.
    operand: Operand<FloatLike>,
    /// What the op may assume.
    #[field(default = FastMath::None)]
    fastmath: Attr<FastMath>,
    /// The result.
    result: OpResult<FloatLike>,
}

impl NegFOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let value = known.operand()?.uniform_float(ir)?;
        let defined = value.format().is_signed() && self.fastmath(ir).allows(value);
        Attribute::filled(ir, self.result(ir).ty(ir), defined.then(|| -value)?)
    }
}

/// Each row has the op's function, and a test for the right operand that leaves the left one as it is.
macro_rules! binary {
    ($($(#[$doc:meta])* $op:ident = $name:literal, [$($trait:path)?], $compute:expr, $neutral:expr;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = arith.", $name, " %a, %b fastmath<nnan> : f32\n```")]
        #[op(
            dialect = Arith,
            name = $name,
            traits = [Pure, $($trait,)? ElementwiseMappable, SameOperandsAndResultType],
            format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
            fold = Self::folded
        )]
        pub struct $op {
            /// The left operand.
            lhs: Operand<FloatLike>,
            /// The right operand.
            rhs: Operand<FloatLike>,
            /// What the op may assume.
            #[field(default = FastMath::None)]
            fastmath: Attr<FastMath>,
            /// The result.
            result: OpResult<FloatLike>,
        }

        impl $op {
            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
                fold(*self, ir, [known.lhs(), known.rhs()], self.fastmath(ir), $compute, $neutral)
            }
        }
    )*};
}

binary! {
    /// Adds.
    AddFOp = "addf", [Commutative], Float::add, |x| x.is_zero() && x.is_negative();
    /// Subtracts.
    SubFOp = "subf", [], Float::sub, |x| x.is_zero() && !x.is_negative();
    /// Multiplies.
    MulFOp = "mulf", [Commutative], Float::mul, is_one;
    /// Divides.
    DivFOp = "divf", [], Float::div, is_one;
    /// What is left of a division rounded towards zero, with the sign of the left operand.
    RemFOp = "remf", [], Float::rem, |_| false;
    /// The greater operand, with -0 below +0; a NaN if either is one.
    MaximumFOp = "maximumf", [Commutative], Float::maximum, |x| x.is_infinite() && x.is_negative();
    /// The lesser operand, with -0 below +0; a NaN if either is one.
    MinimumFOp = "minimumf", [Commutative], Float::minimum, |x| x.is_infinite() && !x.is_negative();
    /// The greater operand; if one is a NaN, the other.
    MaxNumFOp = "maxnumf", [Commutative], Float::max_num, Float::is_nan;
    /// The lesser operand; if one is a NaN, the other.
    MinNumFOp = "minnumf", [Commutative], Float::min_num, Float::is_nan;
}

fn is_one(value: Float) -> bool {
    value.to_bits() == Float::new(value.format(), 1.0).to_bits()
}

fn fold(
    op: Op,
    ir: &Ir,
    known: [Option<Attribute>; 2],
    flags: FastMath,
    compute: fn(Float, Float) -> Float,
    is_neutral: fn(Float) -> bool,
) -> Option<FoldResult> {
    let [left, right] = known.map(|constant| constant?.uniform_float(ir));
    let right = right?;
    let Some(left) = left else { return is_neutral(right).then(|| op.operands(ir)[0].into()) };
    let result = compute(left, right);
    // Where a format lacks NaN or infinity, a result that would be one has no value.
    let wide = compute(Float::from(left.to_f64()), Float::from(right.to_f64()));
    let exists = result.format().has_nan() || wide.is_finite();
    let defined = exists && [left, right, result].into_iter().all(|value| flags.allows(value));
    Attribute::filled(ir, op.results(ir)[0].ty(ir), defined.then_some(result)?).map(FoldResult::from)
}
