//! Functions of integers, and of vectors of them.

use odessa::prelude::*;
use odessa::traits::{SameOperandsElementType, SameTypeOperands};

use crate::llvm::stamps::family;
use crate::llvm::{Integers, Llvm, LlvmType};

family! {
    options: {
        traits = [Pure, SameOperandsAndResultType],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        input: Operand<Integers>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%x) : (i32) -> i32"],
    ops: {
        /// The bits in the opposite order.
        BitReverseOp = "intr.bitreverse",
        /// The bytes in the opposite order.
        ByteSwapOp = "intr.bswap",
        /// How many bits are set.
        CtPopOp = "intr.ctpop",
    },
}

family! {
    options: { traits = [Pure, SameOperandsAndResultType] },
    fields: {
        input: Operand<Integers>,
        /// Whether 0 gives poison, and not the width.
        is_zero_poison: Attr<BoolAttr>,
        res: OpResult<LlvmType>,
    },
    example: [r#"%r = ""#, r#""(%x) <{is_zero_poison = false}> : (i32) -> i32"#],
    ops: {
        /// How many zeros are above the highest set bit.
        CountLeadingZerosOp = "intr.ctlz",
        /// How many zeros are below the lowest set bit.
        CountTrailingZerosOp = "intr.cttz",
    },
}

/// The magnitude.
///
/// ```mlir
/// %r = "llvm.intr.abs"(%x) <{is_int_min_poison = true}> : (i32) -> i32
/// ```
#[op(dialect = Llvm, name = "intr.abs", traits = [Pure])]
pub struct AbsOp {
    input: Operand<Integers>,
    /// Whether the least integer gives poison, and not itself.
    is_int_min_poison: Attr<BoolAttr>,
    res: OpResult<LlvmType>,
}

family! {
    options: {
        traits = [Pure, SameOperandsAndResultType],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        a: Operand<Integers>,
        b: Operand<Integers>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%a, %b) : (i32, i32) -> i32"],
    ops: {
        /// The greater, as signed.
        SMaxOp = "intr.smax",
        /// The lesser, as signed.
        SMinOp = "intr.smin",
        /// The greater, as unsigned.
        UMaxOp = "intr.umax",
        /// The lesser, as unsigned.
        UMinOp = "intr.umin",
        /// Adds, and stops at the bounds of signed integers.
        SAddSatOp = "intr.sadd.sat",
        /// Adds, and stops at the bounds of unsigned integers.
        UAddSatOp = "intr.uadd.sat",
        /// Subtracts, and stops at the bounds of signed integers.
        SSubSatOp = "intr.ssub.sat",
        /// Subtracts, and stops at the bounds of unsigned integers.
        USubSatOp = "intr.usub.sat",
        /// Shifts to the left, and stops at the bounds of signed integers.
        SShlSatOp = "intr.sshl.sat",
        /// Shifts to the left, and stops at the bounds of unsigned integers.
        UShlSatOp = "intr.ushl.sat",
    },
}

family! {
    options: {
        traits = [Pure, SameOperandsAndResultType],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        a: Operand<Integers>,
        b: Operand<Integers>,
        c: Operand<Integers>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%high, %low, %amount) : (i32, i32, i32) -> i32"],
    ops: {
        /// Joins `a` and `b`, shifts them left by `c`, and gives the high half.
        FshlOp = "intr.fshl",
        /// Joins `a` and `b`, shifts them right by `c`, and gives the low half.
        FshrOp = "intr.fshr",
    },
}

family! {
    options: {
        traits = [Pure, SameTypeOperands],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        a: Operand<Integers>,
        b: Operand<Integers>,
        res: OpResult<Integers>,
    },
    example: ["%order = ", "(%a, %b) : (i32, i32) -> i8"],
    ops: {
        /// -1, 0 or 1 as `a` is less than, equal to or greater than `b`, as signed.
        SCmpOp = "intr.scmp",
        /// -1, 0 or 1 as `a` is less than, equal to or greater than `b`, as unsigned.
        UCmpOp = "intr.ucmp",
    },
}

family! {
    options: { traits = [Pure, SameOperandsElementType] },
    fields: {
        a: Operand<Integers>,
        b: Operand<Integers>,
        res: OpResult<LlvmType>,
    },
    example: [r#"%r = ""#, r#""(%a, %b) : (i32, i32) -> !llvm.struct<(i32, i1)>"#],
    ops: {
        /// The sum, and whether it overflowed as signed.
        SAddWithOverflowOp = "intr.sadd.with.overflow",
        /// The sum, and whether it overflowed as unsigned.
        UAddWithOverflowOp = "intr.uadd.with.overflow",
        /// The difference, and whether it overflowed as signed.
        SSubWithOverflowOp = "intr.ssub.with.overflow",
        /// The difference, and whether it overflowed as unsigned.
        USubWithOverflowOp = "intr.usub.with.overflow",
        /// The product, and whether it overflowed as signed.
        SMulWithOverflowOp = "intr.smul.with.overflow",
        /// The product, and whether it overflowed as unsigned.
        UMulWithOverflowOp = "intr.umul.with.overflow",
    },
}
