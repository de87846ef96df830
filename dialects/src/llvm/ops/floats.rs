//! Arithmetic on floats, and on vectors of them.

use odessa::prelude::*;

use crate::llvm::stamps::family;
use crate::llvm::{FastmathFlags, Floats, Llvm};

family! {
    options: { traits = [Pure, SameOperandsAndResultType], format = "$lhs `,` $rhs attr-dict `:` type($res)" },
    fields: {
        lhs: Operand<Floats>,
        rhs: Operand<Floats>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        res: OpResult<Floats>,
    },
    example: ["%r = ", " %a, %b : f32"],
    ops: {
        /// Adds.
        FAddOp = "fadd",
        /// Subtracts.
        FSubOp = "fsub",
        /// Multiplies.
        FMulOp = "fmul",
        /// Divides.
        FDivOp = "fdiv",
        /// The remainder of a division, with the sign of the dividend.
        FRemOp = "frem",
    },
}

/// Flips the sign.
///
/// ```mlir
/// %r = llvm.fneg %x {fastmathFlags = #llvm.fastmath<nsz>} : f32
/// ```
#[op(dialect = Llvm, name = "fneg", traits = [Pure, SameOperandsAndResultType], format = "$operand attr-dict `:` type($res)")]
pub struct FNegOp {
    operand: Operand<Floats>,
    #[field(name = "fastmathFlags", default = FastmathFlags::None)]
    fastmath_flags: Attr<FastmathFlags>,
    res: OpResult<Floats>,
}
