//! Copying and filling memory, and working on pointers.

use odessa::IntegerAttr;
use odessa::prelude::*;

use crate::llvm::stamps::memory_access;
use crate::llvm::{Dictionaries, Llvm, MemoryAccess, PointerType, Pointers, ScalarOrVector};

/// Declares an op that writes `len` bytes. The `source` is the field that they come from.
macro_rules! block_write {
    ($(#[$doc:meta])* $op:ident { name: $name:literal, source: { $($source:tt)* }, len: { $($len:tt)* } $(,)? }) => {
        memory_access! {
            $(#[$doc])*
            #[op(dialect = Llvm, name = $name, traits = [MemoryAccess])]
            pub struct $op {
                #[field(writes)]
                dst: Operand<PointerType>,
                $($source)*,
                /// How many bytes it writes.
                len: $($len)*,
                /// Whether it must happen just as written.
                #[field(name = "isVolatile")]
                is_volatile: Attr<BoolAttr>,
                arg_attrs: Option<Attr<Dictionaries>>,
                res_attrs: Option<Attr<Dictionaries>>,
            }
        }
    };
}

block_write! {
    /// Copies bytes between places that don't overlap.
    ///
    /// ```mlir
    /// "llvm.intr.memcpy"(%to, %from, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    /// ```
    MemcpyOp {
        name: "intr.memcpy",
        source: { #[field(reads)] src: Operand<PointerType> },
        len: { Operand<SignlessInteger> },
    }
}

block_write! {
    /// Copies bytes between places that may overlap.
    ///
    /// ```mlir
    /// "llvm.intr.memmove"(%to, %from, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    /// ```
    MemmoveOp {
        name: "intr.memmove",
        source: { #[field(reads)] src: Operand<PointerType> },
        len: { Operand<SignlessInteger> },
    }
}

block_write! {
    /// Copies a constant number of bytes, and calls no function for it.
    ///
    /// ```mlir
    /// "llvm.intr.memcpy.inline"(%to, %from) <{isVolatile = false, len = 8 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
    /// ```
    MemcpyInlineOp {
        name: "intr.memcpy.inline",
        source: { #[field(reads)] src: Operand<PointerType> },
        len: { Attr<IntegerAttr> },
    }
}

block_write! {
    /// Fills memory with one byte.
    ///
    /// ```mlir
    /// "llvm.intr.memset"(%to, %byte, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
    /// ```
    MemsetOp {
        name: "intr.memset",
        source: { val: Operand<I8> },
        len: { Operand<SignlessInteger> },
    }
}

block_write! {
    /// Fills a constant number of bytes, and calls no function for it.
    ///
    /// ```mlir
    /// "llvm.intr.memset.inline"(%to, %byte) <{isVolatile = false, len = 8 : i64}> : (!llvm.ptr, i8) -> ()
    /// ```
    MemsetInlineOp {
        name: "intr.memset.inline",
        source: { val: Operand<I8> },
        len: { Attr<IntegerAttr> },
    }
}

/// Asks for memory to be brought into the cache.
///
/// ```mlir
/// "llvm.intr.prefetch"(%p) <{rw = 0 : i32, hint = 3 : i32, cache = 1 : i32}> : (!llvm.ptr) -> ()
/// ```
#[op(dialect = Llvm, name = "intr.prefetch")]
pub struct PrefetchOp {
    addr: Operand<PointerType>,
    /// 0 before a read, and 1 before a write.
    rw: Attr<I32Attr>,
    /// How long to keep it, from 0 to 3.
    hint: Attr<I32Attr>,
    /// 0 for instructions, and 1 for data.
    cache: Attr<I32Attr>,
}

/// A pointer with only some bits of its address.
///
/// ```mlir
/// %aligned = llvm.intr.ptrmask %p, %mask : (!llvm.ptr, i64) -> !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "intr.ptrmask",
    traits = [Pure],
    format = "$ptr `,` $mask attr-dict `:` functional-type(operands, results)"
)]
pub struct PtrMaskOp {
    ptr: Operand<Pointers>,
    mask: Operand<ScalarOrVector<AnyInteger>>,
    #[field(same_type = ptr)]
    res: OpResult,
}
