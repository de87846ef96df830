//! The ends of blocks that have at most two ways on.

use odessa::branching::ExtensibleBranch;
use odessa::constraints::DenseI32Array;
use odessa::interfaces::{Branch, Function};
use odessa::prelude::*;
use odessa::traits::{NeverContinues, ReturnLike};

use crate::llvm::{FuncOp, Llvm, LlvmType, LoopAnnotationAttr};

/// Goes to a block.
///
/// ```mlir
///   llvm.br ^next(%x : i32)
/// ^next(%y: i32):
/// ```
#[op(
    dialect = Llvm,
    name = "br",
    traits = [Pure, Terminator, Branch, ExtensibleBranch],
    format = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict"
)]
pub struct BrOp {
    dest: Successor,
    dest_operands: Vec<Operand<LlvmType>>,
    /// What is said of the loop that it goes round.
    loop_annotation: Option<Attr<LoopAnnotationAttr>>,
}

impl Branch for BrOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, _: usize) -> &'a [Value] {
        self.dest_operands(ir)
    }

    fn taken_successor(&self, _: &Ir, _: &[Option<Attribute>]) -> Option<usize> {
        Some(0)
    }
}

impl ExtensibleBranch for BrOp {
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result {
        self.set_dest_operands(ir, &lists[0])
    }
}

/// Goes to one of two blocks.
///
/// ```mlir
///   llvm.cond_br %condition weights([9, 1]), ^next(%a : i32), ^next(%b : i32)
/// ^next(%chosen: i32):
/// ```
#[op(
    dialect = Llvm,
    name = "cond_br",
    traits = [Pure, Terminator, Branch, ExtensibleBranch],
    format = "$condition (`weights` `(` $branch_weights^ `)`)? `,`
              $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,`
              $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict",
    verify = Self::check
)]
pub struct CondBrOp {
    condition: Operand<I1>,
    true_dest: Successor,
    true_dest_operands: Vec<Operand<LlvmType>>,
    false_dest: Successor,
    false_dest_operands: Vec<Operand<LlvmType>>,
    /// How likely each block is, relative to the other.
    branch_weights: Option<Attr<DenseI32Array>>,
    /// What is said of the loop that it goes round.
    loop_annotation: Option<Attr<LoopAnnotationAttr>>,
}

impl CondBrOp {
    fn check(self, ir: &Ir) -> Result {
        check_weights(*self, self.branch_weights(ir), ir)
    }
}

pub(super) fn check_weights(branch: Op, weights: Option<Vec<i32>>, ir: &Ir) -> Result {
    let Some(weights) = weights.filter(|weights| !weights.is_empty()) else { return Ok(()) };
    let ways = branch.successors(ir).len();
    ensure!(
        weights.len() == ways,
        "needs a weight for each of its {ways} successors, but has {}",
        weights.len()
    );
    ensure!(weights.iter().any(|&weight| weight != 0), "can't have only zeros as weights");
    Ok(())
}

impl Branch for CondBrOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, index: usize) -> &'a [Value] {
        if index == 0 { self.true_dest_operands(ir) } else { self.false_dest_operands(ir) }
    }

    fn taken_successor(&self, ir: &Ir, constants: &[Option<Attribute>]) -> Option<usize> {
        Some(usize::from(!self.adaptor_with(ir, constants)?.condition()?.as_bool()?))
    }
}

impl ExtensibleBranch for CondBrOp {
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result {
        self.set_true_dest_operands(ir, &lists[0])?;
        self.set_false_dest_operands(ir, &lists[1])
    }
}

/// Leaves a function, or gives the value of a global's initialiser.
///
/// ```mlir
/// llvm.func @same(%x: i32) -> i32 {
///   llvm.return %x : i32
/// }
/// ```
#[op(
    dialect = Llvm,
    name = "return",
    traits = [Pure, Terminator, ReturnLike],
    format = "attr-dict ($arg^ `:` type($arg))?",
    verify = Self::check
)]
pub struct ReturnOp {
    arg: Option<Operand<LlvmType>>,
}

impl ReturnOp {
    fn check(self, ir: &Ir) -> Result {
        let Some(function) = self.ancestors(ir).find_map(|op| op.cast::<FuncOp>(ir)) else { return Ok(()) };
        ensure!(
            self.operand_types(ir).eq(function.outputs(ir).iter().copied()),
            "returns {}, but '@{}' must return {}",
            self.operand_types(ir).collect::<Vec<_>>(),
            function.sym_name(ir),
            function.outputs(ir)
        );
        Ok(())
    }
}

/// Ends a block that execution never gets to the end of.
///
/// ```mlir
/// llvm.func @never() {
///   llvm.unreachable
/// }
/// ```
#[op(dialect = Llvm, name = "unreachable", traits = [Terminator, NeverContinues], format = "attr-dict")]
pub struct UnreachableOp {}
