//! Branches between blocks.

mod forwarding;
mod patterns;
mod switch;

use odessa::branching::ExtensibleBranch;
use odessa::constraints::DenseI32Array;
use odessa::inlining::Inliner;
use odessa::interfaces::{Branch, Effect, EffectKind, MemoryEffects, Resource};
use odessa::prelude::*;
pub use switch::*;

/// Branches between blocks.
#[dialect(name = "cf", traits = [Inliner])]
pub struct Cf;

impl Inliner for Cf {}

/// Stops the program, with a message, unless a condition holds.
///
/// ```mlir
/// cf.assert %ok, "index out of range"
/// ```
#[op(dialect = Cf, name = "assert", traits = [MemoryEffects], format = "$arg `,` $msg attr-dict")]
pub struct AssertOp {
    /// The condition.
    arg: Operand<I1>,
    /// The message.
    msg: Attr<StringAttr>,
}

impl MemoryEffects for AssertOp {
    fn memory_effects(&self, _: &Ir) -> Vec<Effect> {
        vec![Effect::new(EffectKind::Write, Resource::MEMORY)]
    }
}

/// Goes to a block.
///
/// ```mlir
///   cf.br ^next(%x : i32)
/// ^next(%y: i32):
/// ```
#[op(
    dialect = Cf,
    name = "br",
    traits = [Pure, Terminator, Branch, ExtensibleBranch],
    format = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict"
)]
pub struct BranchOp {
    /// The block.
    dest: Successor,
    /// Its arguments.
    #[field(name = "destOperands")]
    dest_operands: Vec<Operand>,
}

impl Branch for BranchOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, _: usize) -> &'a [Value] {
        self.dest_operands(ir)
    }

    fn taken_successor(&self, _: &Ir, _: &[Option<Attribute>]) -> Option<usize> {
        Some(0)
    }
}

impl ExtensibleBranch for BranchOp {
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result {
        self.set_dest_operands(ir, lists[0].clone())
    }
}

/// Goes to one of two blocks.
///
/// ```mlir
///   cf.cond_br %condition, ^next(%a : i32), ^next(%b : i32)
/// ^next(%chosen: i32):
/// ```
#[op(
    dialect = Cf,
    name = "cond_br",
    traits = [Pure, Terminator, Branch, ExtensibleBranch],
    format = "$condition (`weights` `(` $branch_weights^ `)`)? `,`
              $true_dest (`(` $true_operands^ `:` type($true_operands) `)`)? `,`
              $false_dest (`(` $false_operands^ `:` type($false_operands) `)`)? attr-dict",
    verify = Self::check
)]
pub struct CondBranchOp {
    /// What decides.
    condition: Operand<I1>,
    /// The block for true.
    #[field(name = "trueDest")]
    true_dest: Successor,
    /// Its arguments.
    #[field(name = "trueDestOperands")]
    true_operands: Vec<Operand>,
    /// The block for false.
    #[field(name = "falseDest")]
    false_dest: Successor,
    /// Its arguments.
    #[field(name = "falseDestOperands")]
    false_operands: Vec<Operand>,
    /// How likely each block is, relative to the other.
    branch_weights: Option<Attr<DenseI32Array>>,
}

impl CondBranchOp {
    fn check(self, ir: &Ir) -> Result {
        match self.branch_weights(ir).unwrap_or_default()[..] {
            [0, 0] => bail!("can't have only zeros as weights"),
            [] | [_, _] => Ok(()),
            ref weights => bail!("needs a weight for each of its 2 successors, but has {}", weights.len()),
        }
    }
}

impl Branch for CondBranchOp {
    fn successor_operands<'a>(&self, ir: &'a Ir, index: usize) -> &'a [Value] {
        if index == 0 { self.true_operands(ir) } else { self.false_operands(ir) }
    }

    fn taken_successor(&self, ir: &Ir, constants: &[Option<Attribute>]) -> Option<usize> {
        Some(usize::from(!self.adaptor_with(ir, constants)?.condition()?.as_bool()?))
    }
}

impl ExtensibleBranch for CondBranchOp {
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result {
        self.set_true_operands(ir, lists[0].clone())?;
        self.set_false_operands(ir, lists[1].clone())
    }
}
