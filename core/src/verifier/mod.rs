//! The staged verifier, which interprets each op's definition.
//!
//! For each op it runs these stages, and stops at the op's first failure:
//!
//! 1. the counts that traits ask for, and structural traits
//! 2. operand and result constraints, type relations, region constraints
//! 3. the other traits and interfaces
//! 4. the op's `verify`
//! 5. nested ops; those isolated from above come last, and each reports its own failure
//! 6. `verify_regions` of traits and interfaces, then the op's own
//! 7. dominance, once the enclosing isolated op has passed
//! 8. `verify_uses`, once everything else has passed
//!
//! So each rule may rely on those before it. Isolated ops share nothing, which lets them be verified on several
//! threads; their errors are gathered in the order of the text.

mod counts;
mod data;
mod fields;
mod operands;
mod plan;
mod structure;

use std::ops::ControlFlow;

use plan::Plan;

use crate::interfaces::{VerifyAttribute, verify_handles};
use crate::ir::parallel::{self, Piece};
use crate::ir::{Analyses, Diagnostic, Ir, Op, Result, Severity};
use crate::support::{stack, threads};
use crate::traits::IsolatedFromAbove;

impl Op {
    /// Verifies this op and all within it, and returns the warnings.
    ///
    /// # Errors
    /// The first failure in each op that is isolated from above, with the warnings that came before.
    pub fn verify(self, ir: &Ir) -> Result<Vec<Diagnostic>> {
        let mut verifier = Verifier::new(ir, true);
        verifier.scope(self, 0).and_then(|()| verifier.uses(self)).map_err(|errors| errors.in_context(ir))
    }

    /// Whether it passes the stages that read nothing outside it. It starts no thread.
    pub(crate) fn is_valid_within(self, ir: &Ir) -> bool {
        Verifier::new(ir, false).scope(self, 0).is_ok()
    }
}

struct Verifier<'a> {
    ir: &'a Ir,
    /// The ops that have work in stage 8.
    readers: Vec<Op>,
    /// Whether this is the only thread at work, and so may start others.
    is_alone: bool,
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir, is_alone: bool) -> Self {
        Verifier { ir, readers: Vec::new(), is_alone }
    }

    /// Stages 1 to 7 of an op that is isolated from above, or is the root.
    fn scope(&mut self, op: Op, depth: usize) -> Result {
        let ir = self.ir;
        let dominance = || operands::verify_dominance(op, ir);
        // Stage 7 relies on no other. In one large function, a thread of its own for it saves a twentieth of all the time.
        if self.is_alone && op.children(ir).next().is_some_and(|first| ir.is_worth_sharing(first, op)) {
            let (earlier_stages, dominance) = threads::join(|| self.op(op, depth), dominance);
            return earlier_stages.and(dominance);
        }
        self.op(op, depth).and_then(|()| dominance())
    }

    /// The failure of each of `scopes`, in order.
    fn scopes(&mut self, scopes: &[Op], depth: usize) -> Vec<Diagnostic> {
        let ir = self.ir;
        if !self.is_alone || !matches!(*scopes, [first, .., last] if ir.is_worth_sharing(first, last)) {
            return self.each_scope(scopes, depth);
        }
        let pieces = parallel::cut(ir, scopes.iter().copied().map(Some).enumerate());
        // One piece starts no thread, so the ops within it still may.
        let is_alone = pieces.len() == 1;
        let verify = |(first, count): Piece<usize>| {
            let mut verifier = Verifier::new(ir, is_alone);
            (verifier.each_scope(&scopes[first..][..count], depth), verifier.readers)
        };
        let mut errors = Vec::new();

        parallel::share(&pieces, std::iter::repeat(verify), |piece, done| {
            let (found, readers) = done.unwrap_or_else(|| verify(piece));
            errors.extend(found);
            self.readers.extend(readers);
            ControlFlow::Continue(())
        });
        errors
    }

    fn each_scope(&mut self, scopes: &[Op], depth: usize) -> Vec<Diagnostic> {
        scopes.iter().filter_map(|&op| self.scope(op, depth).err()).collect()
    }

    #[inline]
    fn op(&mut self, op: Op, depth: usize) -> Result {
        let ir = self.ir;
        let plan = op.def(ir).map(Plan::of);
        let blame = |error| op.blame(ir, error);
        verify_dialect_attributes(op, ir).map_err(blame)?;
        if let Some(plan) = plan {
            plan.before_nested(op, ir).map_err(blame)?;
        }
        if plan.is_some_and(Plan::reads_others) {
            self.readers.push(op);
        }
        if !op.regions(ir).is_empty() {
            stack::deeper(depth, || self.nested(op, depth + 1))?;
        }
        plan.map_or(Ok(()), |plan| plan.after_nested(op, ir)).map_err(blame)
    }

    /// Stage 5.
    fn nested(&mut self, parent: Op, depth: usize) -> Result {
        let ir = self.ir;
        structure::verify_regions(parent, ir)?;
        let mut isolated = Vec::new();
        for block in parent.blocks(ir) {
            structure::verify_block_start(block, parent, ir)?;
            for op in block.ops(ir) {
                structure::verify_branch_is_last(op, ir)?;
                if is_scope(op, ir) {
                    isolated.push(op);
                } else {
                    // A misplaced branch is reported before any other failure in its block.
                    if let Err(error) = self.op(op, depth) {
                        block.ops(ir).try_for_each(|op| structure::verify_branch_is_last(op, ir))?;
                        return Err(error);
                    }
                }
            }
            structure::verify_block_end(block, parent, ir)?;
        }
        if isolated.is_empty() { Ok(()) } else { Diagnostic::all(self.scopes(&isolated, depth)) }
    }

    /// Stage 8. Gives the warnings, unless there is an error among them.
    fn uses(&self, root: Op) -> Result<Vec<Diagnostic>> {
        let ir = self.ir;
        let mut analyses = Analyses::default();
        let mut found = Vec::new();
        for &op in &self.readers {
            let Some(plan) = op.def(ir).map(Plan::of) else { continue };
            let handles = if plan.has_handles { verify_handles(op, ir, &mut analyses) } else { Ok(()) };
            for outcome in
                std::iter::once(handles).chain(plan.uses.iter().map(|rule| rule(op, ir, &mut analyses)))
            {
                let Err(diagnostic) = outcome else { continue };
                let fatal = is_error(&diagnostic);
                found.push(op.blame(ir, diagnostic));
                if fatal {
                    break;
                }
            }
        }
        if ir.holds_symbol_user() {
            found.extend(data::verify_uses(root, ir, &mut analyses));
        }
        if found.iter().any(is_error) { Diagnostic::all(found).map(|()| Vec::new()) } else { Ok(found) }
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.iter().any(|each| each.severity() == Severity::Error)
}

/// Whether `op` is verified apart from its neighbours.
#[inline]
fn is_scope(op: Op, ir: &Ir) -> bool {
    !op.regions(ir).is_empty() && op.has::<IsolatedFromAbove>(ir)
}

#[inline]
fn verify_dialect_attributes(op: Op, ir: &Ir) -> Result {
    for &attr in op.discardable_attrs(ir) {
        if let Some(owner) = attr.dialect(ir).and_then(|dialect| dialect.interface::<dyn VerifyAttribute>()) {
            owner.verify_op_attribute(op, attr, ir)?;
        }
    }
    Ok(())
}
