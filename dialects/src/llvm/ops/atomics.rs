//! Changing memory in one step, and ordering the accesses of threads.

use odessa::prelude::*;
use odessa::{TypeConstraint, VectorType};

use crate::llvm::stamps::memory_access;
use crate::llvm::{
    AtomicBinOp, AtomicOrdering, Floats, Llvm, LlvmFloat, LlvmVector, MemoryAccess, PointerType,
    PpcFp128Type, StructType,
};

memory_access! {
    /// Combines what is in memory with a value, stores that, and gives what was there.
    ///
    /// ```mlir
    /// %old = llvm.atomicrmw add %p, %step monotonic : !llvm.ptr, i32
    /// ```
    #[op(
        dialect = Llvm,
        name = "atomicrmw",
        traits = [MemoryAccess],
        format = "(`volatile` $volatile^)? $bin_op $ptr `,` $val (`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict
                  `:` qualified(type($ptr)) `,` type($val)",
        verify = Self::check
    )]
    pub struct AtomicRmwOp {
        /// How the two are combined.
        bin_op: Attr<AtomicBinOp>,
        ptr: Operand<PointerType>,
        val: Operand<AnyOf<(SignlessInteger, LlvmFloat, PointerType, LlvmVector)>>,
        ordering: Attr<AtomicOrdering>,
        /// The threads that it is ordered with, if not all.
        syncscope: Option<Attr<StringAttr>>,
        /// In bytes.
        alignment: Option<Attr<I64Attr>>,
        /// Whether it must happen just as written.
        #[field(name = "volatile_")]
        volatile: Attr<UnitAttr>,
        #[field(same_type = val)]
        res: OpResult,
    }
}

impl AtomicRmwOp {
    fn check(self, ir: &Ir) -> Result {
        use AtomicBinOp::{Fadd, Fmax, Fmaximum, Fmin, Fminimum, Fsub, Xchg};
        let ty = self.val(ir).ty(ir);
        match self.bin_op(ir) {
            Fadd | Fsub | Fmin | Fmax | Fminimum | Fmaximum => {
                let is_scalable = ty.get::<VectorType>(ir).is_some_and(VectorType::is_scalable);
                ensure!(
                    Floats::accepts(ir, ty) && !is_scalable,
                    "needs a float or a fixed vector of them, but got {ty}"
                );
            }
            Xchg => check_atomic_type(ir, ty)?,
            _ => ensure!(
                matches!(ty.int_width(ir), Some(8 | 16 | 32 | 64)),
                "needs an integer of 8, 16, 32 or 64 bits, but got {ty}"
            ),
        }
        check_is_ordered(self.ordering(ir))
    }
}

memory_access! {
    /// Stores a value if memory holds an expected one. Gives what was there, and whether it stored.
    ///
    /// ```mlir
    /// %outcome = llvm.cmpxchg %p, %expected, %new acq_rel monotonic : !llvm.ptr, i32
    /// ```
    #[op(
        dialect = Llvm,
        name = "cmpxchg",
        traits = [MemoryAccess],
        format = "(`weak` $weak^)? (`volatile` $volatile^)? $ptr `,` $cmp `,` $val (`syncscope` `(` $syncscope^ `)`)?
                  $success_ordering $failure_ordering attr-dict `:` qualified(type($ptr)) `,` type($val)",
        verify = Self::check
    )]
    pub struct AtomicCmpXchgOp {
        ptr: Operand<PointerType>,
        /// What is expected.
        #[field(same_type = val)]
        cmp: Operand,
        /// What replaces it.
        val: Operand<AnyOf<(SignlessInteger, PointerType)>>,
        /// The ordering if it stores.
        success_ordering: Attr<AtomicOrdering>,
        /// The ordering if it only loads.
        failure_ordering: Attr<AtomicOrdering>,
        /// Whether it may fail although the values are equal.
        weak: Attr<UnitAttr>,
        /// The threads that it is ordered with, if not all.
        syncscope: Option<Attr<StringAttr>>,
        /// In bytes.
        alignment: Option<Attr<I64Attr>>,
        /// Whether it must happen just as written.
        #[field(name = "volatile_")]
        volatile: Attr<UnitAttr>,
        #[field(computed = with_flag(val))]
        res: OpResult<StructType>,
    }
}

fn with_flag(cx: &Context, ty: Type) -> Option<Type> {
    StructType::of(cx, [ty, Type::I1]).ok()
}

impl AtomicCmpXchgOp {
    fn check(self, ir: &Ir) -> Result {
        check_atomic_type(ir, self.val(ir).ty(ir))?;
        let failure = self.failure_ordering(ir);
        ensure!(
            !matches!(failure, AtomicOrdering::Release | AtomicOrdering::AcqRel),
            "stores nothing when it fails, so that can't be '{failure}'"
        );
        check_is_ordered(self.success_ordering(ir))?;
        check_is_ordered(failure)
    }
}

/// Orders the accesses before it with those after it.
///
/// ```mlir
/// llvm.fence syncscope("agent") seq_cst
/// ```
#[op(dialect = Llvm, name = "fence", format = "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict", verify = Self::check)]
pub struct FenceOp {
    ordering: Attr<AtomicOrdering>,
    /// The threads that it is ordered with, if not all.
    syncscope: Option<Attr<StringAttr>>,
}

impl FenceOp {
    fn check(self, ir: &Ir) -> Result {
        let ordering = self.ordering(ir);
        ensure!(
            ordering.to_u64() > AtomicOrdering::Monotonic.to_u64(),
            "must acquire or release, but is '{ordering}'"
        );
        Ok(())
    }
}

fn check_is_ordered(ordering: AtomicOrdering) -> Result {
    ensure!(
        ordering.to_u64() >= AtomicOrdering::Monotonic.to_u64(),
        "must be at least 'monotonic', but is '{ordering}'"
    );
    Ok(())
}

pub(super) fn check_atomic_type(cx: &Context, ty: Type) -> Result {
    let is_number = ty.int_width(cx).is_some() || LlvmFloat::accepts(cx, ty);
    let has_fit_width = ty.bit_width(cx).is_some_and(|width| width >= 8 && width.is_power_of_two());
    ensure!(
        is_number && has_fit_width || ty.is::<PointerType>(cx) || ty.is::<PpcFp128Type>(cx),
        "can't access {ty} atomically; that takes a pointer, or a number whose bytes are a power of two"
    );
    Ok(())
}
