//! Functions of floats, and of vectors of them.

use odessa::prelude::*;

use crate::llvm::stamps::family;
use crate::llvm::{FastmathFlags, Floats, Llvm, LlvmFloat, LlvmType, StructType};

family! {
    options: {
        traits = [Pure, SameOperandsAndResultType],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        input: Operand<Floats>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%x) : (f32) -> f32"],
    ops: {
        /// The magnitude.
        FAbsOp = "intr.fabs",
        /// The square root.
        SqrtOp = "intr.sqrt",
        /// e to a power.
        ExpOp = "intr.exp",
        /// 2 to a power.
        Exp2Op = "intr.exp2",
        /// 10 to a power.
        Exp10Op = "intr.exp10",
        /// The natural logarithm.
        LogOp = "intr.log",
        /// The logarithm to base 2.
        Log2Op = "intr.log2",
        /// The logarithm to base 10.
        Log10Op = "intr.log10",
        /// The sine.
        SinOp = "intr.sin",
        /// The cosine.
        CosOp = "intr.cos",
        /// The tangent.
        TanOp = "intr.tan",
        /// The inverse of the sine.
        ASinOp = "intr.asin",
        /// The inverse of the cosine.
        ACosOp = "intr.acos",
        /// The inverse of the tangent.
        ATanOp = "intr.atan",
        /// The hyperbolic sine.
        SinhOp = "intr.sinh",
        /// The hyperbolic cosine.
        CoshOp = "intr.cosh",
        /// The hyperbolic tangent.
        TanhOp = "intr.tanh",
        /// Rounds up.
        FCeilOp = "intr.ceil",
        /// Rounds down.
        FFloorOp = "intr.floor",
        /// Rounds towards zero.
        FTruncOp = "intr.trunc",
        /// Rounds to the nearest integer, and halves away from zero.
        RoundOp = "intr.round",
        /// Rounds to the nearest integer, and halves to the even one.
        RoundEvenOp = "intr.roundeven",
        /// Rounds in the current mode, and may signal that this is inexact.
        RintOp = "intr.rint",
        /// Rounds in the current mode, without a signal.
        NearbyintOp = "intr.nearbyint",
    },
}

family! {
    options: {
        traits = [Pure, SameOperandsAndResultType],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        a: Operand<Floats>,
        b: Operand<Floats>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%a, %b) : (f32, f32) -> f32"],
    ops: {
        /// `a` to the power `b`.
        PowOp = "intr.pow",
        /// The angle of the point at `b` across and `a` up.
        ATan2Op = "intr.atan2",
        /// The magnitude of `a` with the sign of `b`.
        CopySignOp = "intr.copysign",
        /// The greater; a NaN gives way to a number.
        MaxNumOp = "intr.maxnum",
        /// The lesser; a NaN gives way to a number.
        MinNumOp = "intr.minnum",
        /// The greater, or NaN if either is.
        MaximumOp = "intr.maximum",
        /// The lesser, or NaN if either is.
        MinimumOp = "intr.minimum",
    },
}

family! {
    options: {
        traits = [Pure, SameOperandsAndResultType],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        a: Operand<Floats>,
        b: Operand<Floats>,
        c: Operand<Floats>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%a, %b, %c) : (f32, f32, f32) -> f32"],
    ops: {
        /// `a * b + c`, rounded once.
        FmaOp = "intr.fma",
        /// `a * b + c`, rounded once or twice, whichever is faster.
        FMulAddOp = "intr.fmuladd",
    },
}

family! {
    options: {
        traits = [Pure],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        val: Operand<Floats>,
        power: Operand<SignlessInteger>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%x, %n) : (f32, i32) -> f32"],
    ops: {
        /// A float to the power of an integer.
        PowIOp = "intr.powi",
        /// A float times 2 to the power of an integer.
        LoadExpOp = "intr.ldexp",
    },
}

/// Splits a float into a fraction and a power of two.
///
/// ```mlir
/// %parts = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.frexp",
    traits = [Pure],
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
)]
pub struct FractionExpOp {
    val: Operand<Floats>,
    #[field(name = "fastmathFlags", default = FastmathFlags::None)]
    fastmath_flags: Attr<FastmathFlags>,
    res: OpResult<LlvmType>,
}

/// The sine and the cosine.
///
/// ```mlir
/// %both = llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.sincos",
    traits = [Pure],
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    verify = Self::check
)]
pub struct SincosOp {
    val: Operand<Floats>,
    #[field(name = "fastmathFlags", default = FastmathFlags::None)]
    fastmath_flags: Attr<FastmathFlags>,
    res: OpResult<LlvmType>,
}

impl SincosOp {
    fn check(self, ir: &Ir) -> Result {
        let ty = self.val(ir).ty(ir);
        let is_pair =
            self.res(ir).ty(ir).get::<StructType>(ir).is_some_and(|pair| pair.elements() == [ty, ty]);
        ensure!(is_pair, "must give a struct of two {ty}");
        Ok(())
    }
}

family! {
    options: {
        traits = [Pure],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        val: Operand<Floats>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%x) : (f32) -> i64"],
    ops: {
        /// The nearest integer, with halves away from zero, as C's `long`.
        LroundOp = "intr.lround",
        /// Rounds in the current mode, to C's `long`.
        LrintOp = "intr.lrint",
        /// Rounds in the current mode, to C's `long long`.
        LlrintOp = "intr.llrint",
    },
}

/// The nearest integer, with halves away from zero, as C's `long long`.
///
/// ```mlir
/// %r = llvm.intr.llround(%x) : (f32) -> i64
/// ```
#[op(
    dialect = Llvm,
    name = "intr.llround",
    traits = [Pure],
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
)]
pub struct LlroundOp {
    val: Operand<LlvmFloat>,
    res: OpResult<LlvmType>,
}

/// Whether a float is of one of some classes.
///
/// ```mlir
/// %is_nan = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
/// ```
#[op(dialect = Llvm, name = "intr.is.fpclass", traits = [Pure])]
pub struct IsFpClassOp {
    input: Operand<Floats>,
    /// A bit for each class, from signalling NaNs up to positive infinity.
    bit: Attr<I32Attr>,
    res: OpResult<LlvmType>,
}
