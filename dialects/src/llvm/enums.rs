//! The enums and flags of instructions, functions and globals.

#![allow(missing_docs, reason = "a case means what its keyword does in LLVM")]

use odessa::prelude::*;

use super::{IntegerOverflowFlagsAttr, Llvm};
use crate::shared::integers::comparisons;

/// How a symbol is seen by the linker.
#[enum_def(dialect = Llvm, name = "linkage")]
pub enum Linkage {
    External,
    AvailableExternally,
    Linkonce,
    LinkonceOdr,
    Weak,
    WeakOdr,
    Appending,
    Internal,
    Private,
    ExternWeak,
    Common,
}

/// Who outside a shared library sees a symbol.
#[enum_def(int = i64)]
pub enum Visibility {
    #[case(name = "")]
    Default,
    Hidden,
    Protected,
}

/// Whether only a symbol's contents matter, and not its address.
#[enum_def(int = i64)]
pub enum UnnamedAddr {
    #[case(name = "")]
    None,
    #[case(name = "local_unnamed_addr")]
    Local,
    #[case(name = "unnamed_addr")]
    Global,
}

/// Which of several sections of one name the linker keeps.
#[enum_def(int = i64)]
pub enum Comdat {
    Any,
    #[case(name = "exactmatch")]
    ExactMatch,
    Largest,
    #[case(name = "nodeduplicate")]
    NoDeduplicate,
    #[case(name = "samesize")]
    SameSize,
}

/// How arguments and results are passed.
#[enum_def(dialect = Llvm, name = "cconv")]
#[non_exhaustive]
pub enum CConv {
    #[case(name = "ccc")]
    C,
    #[case(name = "fastcc")]
    Fast = 8,
    #[case(name = "coldcc")]
    Cold,
    #[case(name = "cc_10")]
    Ghc,
    #[case(name = "cc_11")]
    HiPe,
    #[case(name = "anyregcc")]
    AnyReg = 13,
    #[case(name = "preserve_mostcc")]
    PreserveMost,
    #[case(name = "preserve_allcc")]
    PreserveAll,
    #[case(name = "swiftcc")]
    Swift,
    #[case(name = "cxx_fast_tlscc")]
    CxxFastTls,
    #[case(name = "tailcc")]
    Tail,
    #[case(name = "cfguard_checkcc")]
    CfGuardCheck,
    #[case(name = "swifttailcc")]
    SwiftTail,
    #[case(name = "x86_stdcallcc")]
    X86StdCall = 64,
    #[case(name = "x86_fastcallcc")]
    X86FastCall,
    #[case(name = "arm_apcscc")]
    ArmApcs,
    #[case(name = "arm_aapcscc")]
    ArmAapcs,
    #[case(name = "arm_aapcs_vfpcc")]
    ArmAapcsVfp,
    #[case(name = "msp430_intrcc")]
    Msp430Intr,
    #[case(name = "x86_thiscallcc")]
    X86ThisCall,
    #[case(name = "ptx_kernelcc")]
    PtxKernel,
    #[case(name = "ptx_devicecc")]
    PtxDevice,
    #[case(name = "spir_funccc")]
    SpirFunc = 75,
    #[case(name = "spir_kernelcc")]
    SpirKernel,
    #[case(name = "intel_ocl_bicc")]
    IntelOclBi,
    #[case(name = "x86_64_sysvcc")]
    X86_64SysV,
    #[case(name = "win64cc")]
    Win64,
    #[case(name = "x86_vectorcallcc")]
    X86VectorCall,
    #[case(name = "hhvmcc")]
    Hhvm,
    #[case(name = "hhvm_ccc")]
    HhvmC,
    #[case(name = "x86_intrcc")]
    X86Intr,
    #[case(name = "avr_intrcc")]
    AvrIntr,
    #[case(name = "avr_builtincc")]
    AvrBuiltin = 86,
    #[case(name = "amdgpu_vscc")]
    AmdgpuVs,
    #[case(name = "amdgpu_gscc")]
    AmdgpuGs,
    #[case(name = "amdgpu_cscc")]
    AmdgpuCs = 90,
    #[case(name = "amdgpu_kernelcc")]
    AmdgpuKernel,
    #[case(name = "x86_regcallcc")]
    X86RegCall,
    #[case(name = "amdgpu_hscc")]
    AmdgpuHs,
    #[case(name = "msp430_builtincc")]
    Msp430Builtin,
    #[case(name = "amdgpu_lscc")]
    AmdgpuLs,
    #[case(name = "amdgpu_escc")]
    AmdgpuEs,
    #[case(name = "aarch64_vectorcallcc")]
    Aarch64VectorCall,
    #[case(name = "aarch64_sve_vectorcallcc")]
    Aarch64SveVectorCall,
    #[case(name = "wasm_emscripten_invokecc")]
    WasmEmscriptenInvoke,
    #[case(name = "amdgpu_gfxcc")]
    AmdgpuGfx,
    #[case(name = "m68k_intrcc")]
    M68kIntr,
}

/// Whether a call may, must or must not reuse its caller's frame.
#[enum_def(dialect = Llvm, name = "tailcallkind")]
pub enum TailCallKind {
    None,
    Tail,
    #[case(name = "musttail")]
    MustTail,
    #[case(name = "notail")]
    NoTail,
}

/// Which functions keep a frame pointer.
#[enum_def(dialect = Llvm, name = "framePointerKind")]
#[non_exhaustive]
pub enum FramePointerKind {
    None,
    #[case(name = "non-leaf")]
    NonLeaf,
    All,
    Reserved,
    #[case(name = "non-leaf-no-reserve")]
    NonLeafNoReserve,
}

/// Which tables for unwinding a function has.
#[enum_def(dialect = Llvm, name = "uwtableKind")]
pub enum UwTableKind {
    None,
    Sync,
    Async,
}

/// What may be done to a kind of memory.
#[enum_def(int = i64)]
pub enum ModRefInfo {
    #[case(name = "none")]
    NoModRef,
    #[case(name = "read")]
    Ref,
    #[case(name = "write")]
    Mod,
    #[case(name = "readwrite")]
    ModRef,
}

comparisons! {
    /// How integers or pointers are compared.
    #[enum_def(int = i64)]
    ICmpPredicate
}

/// How floats are compared. With a NaN, those that start with `o` are false and those with `u` true.
#[enum_def(int = i64)]
pub enum FCmpPredicate {
    #[case(name = "_false")]
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    Uno,
    #[case(name = "_true")]
    True,
}

/// How an atomic access is ordered with those of other threads.
#[enum_def(int = i64)]
pub enum AtomicOrdering {
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire = 4,
    Release,
    AcqRel,
    SeqCst,
}

/// What `llvm.atomicrmw` computes.
#[enum_def(int = i64)]
#[non_exhaustive]
pub enum AtomicBinOp {
    Xchg,
    Add,
    Sub,
    #[case(name = "_and")]
    And,
    Nand,
    #[case(name = "_or")]
    Or,
    #[case(name = "_xor")]
    Xor,
    Max,
    Min,
    Umax,
    Umin,
    Fadd,
    Fsub,
    Fmax,
    Fmin,
    UincWrap,
    UdecWrap,
    UsubCond,
    UsubSat,
    Fmaximum,
    Fminimum,
}

/// The syntax of inline assembly.
#[enum_def(int = i64)]
pub enum AsmDialect {
    Att,
    Intel,
}

/// How the flags of two modules are merged.
#[enum_def(int = i64)]
#[non_exhaustive]
pub enum ModFlagBehavior {
    Error = 1,
    Warning,
    Require,
    Override,
    Append,
    AppendUnique,
    Max,
    Min,
}

/// How a profile was gathered.
#[enum_def(int = i64)]
#[non_exhaustive]
pub enum ProfileSummaryFormatKind {
    #[case(name = "SampleProfile")]
    SampleProfile,
    #[case(name = "InstrProf")]
    InstrProf,
    #[case(name = "CSInstrProf")]
    CsInstrProf,
}

/// Which overflows make a result poison: signed, unsigned or both.
#[enum_def(flags, separator = ", ", convert = overflow_flags)]
pub enum IntegerOverflowFlags {
    None,
    Nsw,
    Nuw,
}

/// What float arithmetic may assume and change.
#[enum_def(dialect = Llvm, name = "fastmath", flags, separator = ", ")]
pub enum FastmathFlags {
    None,
    Nnan,
    Ninf,
    Nsz,
    Arcp,
    Contract,
    Afn,
    Reassoc,
    #[case(group = [Nnan, Ninf, Nsz, Arcp, Contract, Afn, Reassoc])]
    Fast,
}

/// What the computation of an address promises.
#[enum_def(flags, convert = of_any_integer)]
pub enum GepNoWrapFlags {
    None,
    InboundsFlag,
    Nusw,
    Nuw,
    #[case(group = [InboundsFlag, Nusw])]
    Inbounds,
}

/// MLIR keeps some flags as a plain number, and so reads an integer of any type.
fn of_any_integer<E: EnumKind>(cx: &Context, attr: Attribute) -> Option<E> {
    E::from_u64(attr.as_i64(cx)?.try_into().ok()?)
}

fn overflow_flags(cx: &Context, attr: Attribute) -> Option<IntegerOverflowFlags> {
    attr.get::<IntegerOverflowFlagsAttr>(cx).map(|flags| flags.value).or_else(|| of_any_integer(cx, attr))
}
