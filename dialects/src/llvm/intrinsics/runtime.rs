//! Traps, the stack, variadic arguments, threads and exceptions.

use odessa::constraints::I8Attr;
use odessa::prelude::*;

use crate::llvm::stamps::family;
use crate::llvm::{Llvm, LlvmType, PointerType};

family! {
    options: { format = "attr-dict" },
    fields: {},
    example: ["", ""],
    ops: {
        /// Stops the program.
        TrapOp = "intr.trap",
        /// Stops in the debugger.
        DebugTrapOp = "intr.debugtrap",
    },
}

/// Stops the program, because a check for undefined behaviour failed.
///
/// ```mlir
/// llvm.intr.ubsantrap <{failureKind = 3 : i8}>
/// ```
#[op(dialect = Llvm, name = "intr.ubsantrap", format = "prop-dict attr-dict")]
pub struct UbsanTrapOp {
    /// Which check failed.
    #[field(name = "failureKind")]
    failure_kind: Attr<I8Attr>,
}

/// Where the stack ends now.
///
/// ```mlir
/// %top = llvm.intr.stacksave : !llvm.ptr
/// ```
#[op(dialect = Llvm, name = "intr.stacksave", format = "attr-dict `:` qualified(type($res))")]
pub struct StackSaveOp {
    res: OpResult<LlvmType>,
}

/// Frees what was put on the stack since it was saved.
///
/// ```mlir
/// llvm.intr.stackrestore %top : !llvm.ptr
/// ```
#[op(dialect = Llvm, name = "intr.stackrestore", format = "$ptr attr-dict `:` qualified(type($ptr))")]
pub struct StackRestoreOp {
    ptr: Operand<PointerType>,
}

family! {
    options: { format = "$arg_list attr-dict `:` qualified(type($arg_list))" },
    fields: {
        arg_list: Operand<PointerType>,
    },
    example: ["", " %list : !llvm.ptr"],
    ops: {
        /// Sets up a list of the function's further arguments.
        VaStartOp = "intr.vastart",
        /// Ends the use of such a list.
        VaEndOp = "intr.vaend",
    },
}

/// Copies a list of further arguments.
///
/// ```mlir
/// llvm.intr.vacopy %list to %copy : !llvm.ptr, !llvm.ptr
/// ```
#[op(dialect = Llvm, name = "intr.vacopy", format = "$src_list `to` $dest_list attr-dict `:` type(operands)")]
pub struct VaCopyOp {
    dest_list: Operand<PointerType>,
    src_list: Operand<PointerType>,
}

/// The address of this thread's copy of a global.
///
/// ```mlir
/// %own = "llvm.intr.threadlocal.address"(%global) : (!llvm.ptr) -> !llvm.ptr
/// ```
#[op(dialect = Llvm, name = "intr.threadlocal.address", traits = [Pure])]
pub struct ThreadlocalAddressOp {
    global: Operand<PointerType>,
    res: OpResult<LlvmType>,
}

/// The number that a landing pad gives for a kind of exception.
///
/// ```mlir
/// %id = llvm.intr.eh.typeid.for %kind : (!llvm.ptr) -> i32
/// ```
#[op(
    dialect = Llvm,
    name = "intr.eh.typeid.for",
    format = "$type_info attr-dict `:` functional-type(operands, results)"
)]
pub struct EhTypeidForOp {
    type_info: Operand<PointerType>,
    res: OpResult<LlvmType>,
}
