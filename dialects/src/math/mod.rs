//! Mathematical functions, on scalars, vectors and tensors.

use odessa::constraints::bool_like;
use odessa::inlining::Inliner;
use odessa::prelude::*;
use odessa::traits::{ElementwiseMappable, SameOperandsAndResultShape};

use crate::arith::{Arith, BoolLike, FastMath, FloatLike, IntegerLike};

/// Mathematical functions, on scalars, vectors and tensors.
#[dialect(name = "math", depends = [Arith], traits = [Inliner])]
pub struct Math;

impl Inliner for Math {}

/// Declares ops whose operands and result have one type, and that share a format and an example.
macro_rules! family {
    (
        operands: $operands:tt, of: $kind:ident, format: $format:literal, example: $example:literal;
        $($(#[$doc:meta])* $op:ident = $name:literal;)*
    ) => {
        $(member! { of: $kind, operands: $operands, format: $format, example: $example; $(#[$doc])* $op = $name })*
    };
}

/// Declares one op of a family. Those of floats also have flags.
macro_rules! member {
    (of: FloatLike, $($rest:tt)*) => {
        member! {
            type: FloatLike,
            flags: {
                /// What the op may assume.
                #[field(default = FastMath::None)]
                fastmath: Attr<FastMath>,
            },
            $($rest)*
        }
    };
    (of: IntegerLike, $($rest:tt)*) => {
        member! { type: IntegerLike, flags: {}, $($rest)* }
    };
    (
        type: $kind:ty, flags: { $($flags:tt)* }, operands: [$($operand:ident),*], format: $format:literal,
        example: $example:literal; $(#[$doc:meta])* $op:ident = $name:literal
    ) => {
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = math.", $name, " ", $example, "\n```")]
        #[op(dialect = Math, name = $name, traits = [Pure, SameOperandsAndResultType, ElementwiseMappable], format = $format)]
        pub struct $op {
            $($operand: Operand<$kind>,)*
            $($flags)*
            result: OpResult<$kind>,
        }
    };
}

family! {
    operands: [operand],
    of: FloatLike,
    format: "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    example: "%x : f32";

    /// The magnitude of a float.
    AbsFOp = "absf";
    /// The inverse cosine.
    AcosOp = "acos";
    /// The inverse hyperbolic cosine.
    AcoshOp = "acosh";
    /// The inverse sine.
    AsinOp = "asin";
    /// The inverse hyperbolic sine.
    AsinhOp = "asinh";
    /// The inverse tangent.
    AtanOp = "atan";
    /// The inverse hyperbolic tangent.
    AtanhOp = "atanh";
    /// The cube root.
    CbrtOp = "cbrt";
    /// Rounds up to a whole number.
    CeilOp = "ceil";
    /// The cosine.
    CosOp = "cos";
    /// The hyperbolic cosine.
    CoshOp = "cosh";
    /// The error function.
    ErfOp = "erf";
    /// One minus the error function.
    ErfcOp = "erfc";
    /// e to the power of the operand.
    ExpOp = "exp";
    /// 2 to the power of the operand.
    Exp2Op = "exp2";
    /// One less than e to the power of the operand, precise near zero.
    ExpM1Op = "expm1";
    /// Rounds down to a whole number.
    FloorOp = "floor";
    /// The natural logarithm.
    LogOp = "log";
    /// The logarithm to base 10.
    Log10Op = "log10";
    /// The natural logarithm of one more than the operand, precise near zero.
    Log1pOp = "log1p";
    /// The logarithm to base 2.
    Log2Op = "log2";
    /// Rounds to the nearest whole number, halves away from zero.
    RoundOp = "round";
    /// Rounds to the nearest whole number, halves to the even one.
    RoundEvenOp = "roundeven";
    /// One over the square root.
    RsqrtOp = "rsqrt";
    /// The sine.
    SinOp = "sin";
    /// The hyperbolic sine.
    SinhOp = "sinh";
    /// The square root.
    SqrtOp = "sqrt";
    /// The tangent.
    TanOp = "tan";
    /// The hyperbolic tangent.
    TanhOp = "tanh";
    /// Rounds towards zero to a whole number.
    TruncOp = "trunc";
}

family! {
    operands: [lhs, rhs],
    of: FloatLike,
    format: "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    example: "%a, %b : f32";

    /// The angle of the point whose y is `lhs` and whose x is `rhs`.
    Atan2Op = "atan2";
    /// The magnitude of `lhs` with the sign of `rhs`.
    CopySignOp = "copysign";
    /// `lhs` to the power of `rhs`.
    PowFOp = "powf";
}

family! {
    operands: [a, b, c],
    of: FloatLike,
    format: "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    example: "%a, %b, %c : f32";

    /// `a * b + c`, rounded once.
    FmaOp = "fma";
}

family! {
    operands: [value, min, max],
    of: FloatLike,
    format: "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
    example: "%x to [%low, %high] : f32";

    /// The value, or the bound that it exceeds.
    ClampFOp = "clampf";
}

family! {
    operands: [operand],
    of: IntegerLike,
    format: "$operand attr-dict `:` type($result)",
    example: "%x : i32";

    /// The magnitude of a signed integer.
    AbsIOp = "absi";
    /// How many zero bits stand above the highest one.
    CountLeadingZerosOp = "ctlz";
    /// How many zero bits stand below the lowest one.
    CountTrailingZerosOp = "cttz";
    /// How many bits are one.
    CtPopOp = "ctpop";
}

family! {
    operands: [lhs, rhs],
    of: IntegerLike,
    format: "$lhs `,` $rhs attr-dict `:` type($result)",
    example: "%a, %b : i32";

    /// `lhs` to the power of `rhs`, both signed integers.
    IPowIOp = "ipowi";
}

/// Declares ops that tell what class of float their operand is.
macro_rules! classifications {
    ($($(#[$doc:meta])* $op:ident = $name:literal;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = math.", $name, " %x : f32\n```")]
        #[op(dialect = Math, name = $name, traits = [Pure, ElementwiseMappable], format = "$operand attr-dict `:` type($operand)")]
        pub struct $op {
            operand: Operand<FloatLike>,
            /// What the op may assume.
            #[field(default = FastMath::None)]
            fastmath: Attr<FastMath>,
            #[field(computed = bool_like(operand))]
            result: OpResult<BoolLike>,
        }
    )*};
}

classifications! {
    /// Whether a float is neither infinite nor a NaN.
    IsFiniteOp = "isfinite";
    /// Whether a float is infinite.
    IsInfOp = "isinf";
    /// Whether a float is a NaN.
    IsNaNOp = "isnan";
    /// Whether a float is finite, and neither zero nor subnormal.
    IsNormalOp = "isnormal";
}

/// The sine and the cosine at once.
///
/// ```mlir
/// %sin, %cos = math.sincos %x : f32
/// ```
#[op(
    dialect = Math,
    name = "sincos",
    traits = [Pure, ElementwiseMappable],
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)"
)]
pub struct SincosOp {
    operand: Operand<FloatLike>,
    /// What the op may assume.
    #[field(default = FastMath::None)]
    fastmath: Attr<FastMath>,
    #[field(same_type = operand, hint = "sin")]
    sin: OpResult<FloatLike>,
    #[field(same_type = operand, hint = "cos")]
    cos: OpResult<FloatLike>,
}

/// A float to the power of a signed integer.
///
/// ```mlir
/// %r = math.fpowi %base, %exponent : f32, i32
/// ```
#[op(
    dialect = Math,
    name = "fpowi",
    traits = [Pure, SameOperandsAndResultShape, ElementwiseMappable],
    format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)"
)]
pub struct FPowIOp {
    lhs: Operand<FloatLike>,
    rhs: Operand<IntegerLike>,
    /// What the op may assume.
    #[field(default = FastMath::None)]
    fastmath: Attr<FastMath>,
    #[field(same_type = lhs)]
    result: OpResult<FloatLike>,
}
