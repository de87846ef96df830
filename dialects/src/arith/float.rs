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

/// Declares ops of two floats. `is_neutral` tests for a right operand that leaves the left one as it is.
macro_rules! binary_ops {
    ($(
        $(#[$doc:meta])*
        $op:ident { name: $name:literal, traits: [$($trait:path)?], computes: $compute:expr, is_neutral: $neutral:expr }
    )*) => {$(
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

binary_ops! {
    /// Adds.
    AddFOp { name: "addf", traits: [Commutative], computes: Float::add, is_neutral: |x| x.is_zero() && x.is_negative() }
    /// Subtracts.
    SubFOp { name: "subf", traits: [], computes: Float::sub, is_neutral: |x| x.is_zero() && !x.is_negative() }
    /// Multiplies.
    MulFOp { name: "mulf", traits: [Commutative], computes: Float::mul, is_neutral: is_one }
    /// Divides.
    DivFOp { name: "divf", traits: [], computes: Float::div, is_neutral: is_one }
    /// What is left of a division rounded towards zero, with the sign of the left operand.
    RemFOp { name: "remf", traits: [], computes: Float::rem, is_neutral: |_| false }
    /// The greater operand, with -0 below +0; a NaN if either is one.
    MaximumFOp { name: "maximumf", traits: [Commutative], computes: Float::maximum, is_neutral: |x| x.is_infinite() && x.is_negative() }
    /// The lesser operand, with -0 below +0; a NaN if either is one.
    MinimumFOp { name: "minimumf", traits: [Commutative], computes: Float::minimum, is_neutral: |x| x.is_infinite() && !x.is_negative() }
    /// The greater operand; if one is a NaN, the other.
    MaxNumFOp { name: "maxnumf", traits: [Commutative], computes: Float::max_num, is_neutral: Float::is_nan }
    /// The lesser operand; if one is a NaN, the other.
    MinNumFOp { name: "minnumf", traits: [Commutative], computes: Float::min_num, is_neutral: Float::is_nan }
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
