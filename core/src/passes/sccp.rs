//! Sparse conditional constant propagation: a forward dataflow analysis whose transfer function is folding.
//!
//! A value goes from no fact to a constant to varying and never back, so its users are visited at most twice for it.
//! The IR changes only once all has settled.

use smallvec::SmallVec;

use super::Pass;
use crate::analysis::{Loops, PostDominance};
use crate::dataflow::{Forward, Lattice, Solution};
use crate::interfaces::FoldResult;
use crate::ir::{Attribute, DialectDef, Ir, Op, Result, Value};
use crate::pass;
use crate::rewrite::{ConstantPool, fold_with_traits};
use crate::traits::ConstantLike;

/// Replaces values that are the same constant on every path that can be taken, across branches, loops and calls.
#[pass(name = "sccp", isolated, keeps = [Loops, PostDominance])]
#[derive(Debug)]
#[non_exhaustive]
pub struct Sccp;

impl Pass for Sccp {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        rewrite(&Propagation.solve(root, ir), root, ir)
    }
}

/// What is known of a value that some path has reached.
#[derive(Clone, Copy)]
enum Fact {
    /// With the dialect that can materialise it.
    Constant(Attribute, &'static DialectDef),
    Varying,
}

impl Fact {
    fn constant(&self) -> Option<Attribute> {
        if let Fact::Constant(constant, _) = *self { Some(constant) } else { None }
    }
}

/// Any of the dialects will do.
impl PartialEq for Fact {
    fn eq(&self, other: &Fact) -> bool {
        self.constant() == other.constant()
    }
}

impl Lattice for Fact {
    fn join(&self, new: &Fact) -> Fact {
        if self == new { *self } else { Fact::Varying }
    }
}

struct Propagation;

impl Forward for Propagation {
    type Fact = Fact;

    fn unknown(&self, _: Value, _: &Ir) -> Fact {
        Fact::Varying
    }

    fn constant(&self, fact: &Fact) -> Option<Attribute> {
        fact.constant()
    }

    fn transfer(&self, op: Op, facts: &[Fact], ir: &Ir) -> Vec<Fact> {
        let constants: SmallVec<[_; 4]> = facts.iter().map(Fact::constant).collect();
        let folded = match op.results(ir) {
            [only] if op.has::<ConstantLike>(ir) => only.constant(ir).map(Into::into),
            _ => fold_with_traits(op, ir, &constants),
        };
        let Some((folded, dialect)) = folded.zip(op.dialect(ir)) else { return Vec::new() };
        let operands = op.operands(ir);
        let fact_of = |(index, folded): (usize, &FoldResult)| match *folded {
            FoldResult::Constant(constant) => Fact::Constant(constant, dialect),
            // The position is tried first, which spares a wide cast a search for each result.
            FoldResult::Value(value) if operands.get(index) == Some(&value) => facts[index],
            // Only a change in an operand brings the op here again, so no other value counts.
            FoldResult::Value(value) => {
                operands.iter().position(|&it| it == value).map_or(Fact::Varying, |at| facts[at])
            }
        };
        folded.iter().enumerate().map(fact_of).collect()
    }
}

/// Replaces each value that is a constant, and erases the ops that this leaves unused.
fn rewrite(facts: &Solution<Fact>, root: Op, ir: &mut Ir) -> Result {
    let mut pool = ConstantPool::new(root);
    let mut blocks = Vec::new();
    let mut replaced = Vec::new();
    for op in root.walk(ir) {
        blocks.extend(op.blocks(ir).filter(|&block| facts.is_reached(block)));
    }
    for block in blocks {
        let Some(first) = block.first_op(ir) else { continue };
        let mut values: Vec<_> = block.arguments(ir).iter().map(|&argument| (argument, first)).collect();
        for op in block.ops(ir) {
            values.extend(op.results(ir).iter().map(|&result| (result, op)));
        }
        for (value, near) in values {
            let Some(&Fact::Constant(constant, dialect)) = facts.get(value) else { continue };
            if value.constant(ir).is_some() {
                pool.adopt(near, ir)?;
            } else if let Some(new) = pool.materialize(dialect, constant, value.ty(ir), near, ir) {
                value.replace_uses(ir, new);
                replaced.extend(value.defining_op(ir));
            }
        }
    }
    // An op is listed for each of its results.
    replaced.dedup();
    for op in replaced {
        if !op.is_erased(ir) && !op.is_used(ir) && op.is_removable(ir) {
            op.erase(ir)?;
        }
    }
    Ok(())
}
