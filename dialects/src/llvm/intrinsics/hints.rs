//! What tells the optimiser or other tools something, and computes nothing.

use odessa::constraints::ArrayAttr;
use odessa::prelude::*;

use crate::llvm::stamps::family;
use crate::llvm::syntax::Bundles;
use crate::llvm::{AliasScopeAttr, DefaultPointer, Llvm, LlvmType, PointerType};

/// Promises that a condition holds, and so does what its bundles say.
///
/// ```mlir
/// llvm.intr.assume %true ["align"(%p, %bytes : !llvm.ptr, i32)] : i1
/// ```
#[op(dialect = Llvm, name = "intr.assume", parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct AssumeOp {
    cond: Operand<I1>,
    /// Further operands, in lists with a tag each.
    #[field(segments = "op_bundle_sizes")]
    op_bundle_operands: Vec<Vec<Operand<LlvmType>>>,
    op_bundle_tags: Option<Attr<ArrayAttr>>,
}

impl AssumeOp {
    fn check(self, ir: &Ir) -> Result {
        Bundles::check(ir, self.op_bundle_operands(ir), self.op_bundle_tags(ir))
    }

    fn parse(p: &mut OpParser<'_>) -> Result<AssumeOpBuilder<'static>> {
        let cond = p.operand()?;
        let bundles = Bundles::parse(p)?;
        p.expect(":")?;
        let ty = p.ty()?;
        p.op_attrs()?;
        Ok(AssumeOp::build(p.resolve(cond, ty)?, bundles.operands).op_bundle_tags_attr(bundles.tags))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        p.write(" ");
        p.operand(self.cond(ir));
        Bundles::print(p, self.op_bundle_operands(ir), self.op_bundle_tags(ir));
        p.write(" : i1");
        p.op_attrs(&["op_bundle_tags"]);
    }
}

/// Its first operand, which is most often equal to the second.
///
/// ```mlir
/// %same = llvm.intr.expect %x, %likely : i32
/// ```
#[op(
    dialect = Llvm,
    name = "intr.expect",
    traits = [Pure, SameOperandsAndResultType],
    format = "$val `,` $expected attr-dict `:` type($val)"
)]
pub struct ExpectOp {
    val: Operand<SignlessInteger>,
    expected: Operand<SignlessInteger>,
    res: OpResult<LlvmType>,
}

/// Its first operand, which is equal to the second with some probability.
///
/// ```mlir
/// %same = llvm.intr.expect.with.probability %x, %likely, 0.75 : i32
/// ```
#[op(
    dialect = Llvm,
    name = "intr.expect.with.probability",
    traits = [Pure, SameOperandsAndResultType],
    format = "$val `,` $expected `,` $prob attr-dict `:` type($val)"
)]
pub struct ExpectWithProbabilityOp {
    val: Operand<SignlessInteger>,
    expected: Operand<SignlessInteger>,
    /// From 0 to 1.
    prob: Attr<F64Attr>,
    res: OpResult<LlvmType>,
}

/// Whether the optimiser comes to know a value.
///
/// ```mlir
/// %known = "llvm.intr.is.constant"(%x) : (i32) -> i1
/// ```
#[op(dialect = Llvm, name = "intr.is.constant", traits = [Pure])]
pub struct IsConstantOp {
    val: Operand<LlvmType>,
    res: OpResult<I1>,
}

/// Its operand, under another name.
///
/// ```mlir
/// %same = llvm.intr.ssa.copy %x : f32
/// ```
#[op(
    dialect = Llvm,
    name = "intr.ssa.copy",
    traits = [Pure, SameOperandsAndResultType],
    format = "$operand attr-dict `:` type($operand)"
)]
pub struct SsaCopyOp {
    operand: Operand,
    res: OpResult<LlvmType>,
}

family! {
    options: { format = "$ptr attr-dict `:` qualified(type($ptr))" },
    fields: {
        ptr: Operand<PointerType>,
    },
    example: ["", " %p : !llvm.ptr"],
    ops: {
        /// From here on, memory on the stack is in use, and at first undefined.
        LifetimeStartOp = "intr.lifetime.start",
        /// From here on, memory on the stack is no longer in use.
        LifetimeEndOp = "intr.lifetime.end",
    },
}

/// From here on, some memory doesn't change.
///
/// ```mlir
/// %start = llvm.intr.invariant.start 8, %p : !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "intr.invariant.start",
    format = "$size `,` $ptr attr-dict `:` qualified(type($ptr))"
)]
pub struct InvariantStartOp {
    /// In bytes.
    size: Attr<I64Attr>,
    ptr: Operand<PointerType>,
    res: OpResult<DefaultPointer>,
}

/// From here on, that memory may change again.
///
/// ```mlir
/// llvm.intr.invariant.end %start, 8, %p : !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "intr.invariant.end",
    format = "$start `,` $size `,` $ptr attr-dict `:` qualified(type($ptr))"
)]
pub struct InvariantEndOp {
    start: Operand<DefaultPointer>,
    /// In bytes.
    size: Attr<I64Attr>,
    ptr: Operand<PointerType>,
}

family! {
    options: { traits = [SameOperandsAndResultType], format = "$ptr attr-dict `:` qualified(type($ptr))" },
    fields: {
        ptr: Operand<PointerType>,
        res: OpResult<PointerType>,
    },
    example: ["%same = ", " %p : !llvm.ptr"],
    ops: {
        /// The same address, in a new invariant group.
        LaunderInvariantGroupOp = "intr.launder.invariant.group",
        /// The same address, in no invariant group.
        StripInvariantGroupOp = "intr.strip.invariant.group",
    },
}

/// Starts an alias scope anew.
///
/// ```mlir
/// llvm.intr.experimental.noalias.scope.decl <id = "p", domain = <id = "copy">>
/// ```
#[op(dialect = Llvm, name = "intr.experimental.noalias.scope.decl", format = "$scope attr-dict")]
pub struct NoAliasScopeDeclOp {
    scope: Attr<AliasScopeAttr>,
}

/// An integer, with a remark for other tools.
///
/// ```mlir
/// %same = "llvm.intr.annotation"(%x, %text, %file, %line) : (i8, !llvm.ptr, !llvm.ptr, i32) -> i8
/// ```
#[op(dialect = Llvm, name = "intr.annotation")]
pub struct AnnotationOp {
    integer: Operand<SignlessInteger>,
    /// The text.
    annotation: Operand<PointerType>,
    #[field(same_type = annotation)]
    file_name: Operand,
    line: Operand<I32>,
    #[field(same_type = integer)]
    res: OpResult,
}

/// A pointer, with a remark for other tools.
///
/// ```mlir
/// %same = "llvm.intr.ptr.annotation"(%p, %text, %file, %line, %more)
///   : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
/// ```
#[op(dialect = Llvm, name = "intr.ptr.annotation")]
pub struct PtrAnnotationOp {
    ptr: Operand<PointerType>,
    /// The text.
    annotation: Operand<PointerType>,
    #[field(same_type = annotation)]
    file_name: Operand,
    line: Operand<I32>,
    /// Further constants.
    #[field(same_type = annotation)]
    arguments: Operand,
    #[field(same_type = ptr)]
    res: OpResult,
}

/// A remark on a variable, for other tools.
///
/// ```mlir
/// "llvm.intr.var.annotation"(%p, %text, %file, %line, %more)
///   : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
/// ```
#[op(dialect = Llvm, name = "intr.var.annotation")]
pub struct VarAnnotationOp {
    val: Operand<PointerType>,
    /// The text.
    annotation: Operand<PointerType>,
    #[field(same_type = annotation)]
    file_name: Operand,
    line: Operand<I32>,
    /// Further constants.
    #[field(same_type = annotation)]
    arguments: Operand,
}
