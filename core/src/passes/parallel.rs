//! Running one pass on many isolated ops at once.
//!
//! The calling thread takes the ops in order and changes them in place. Each helper works ahead in a copy of the whole
//! `Ir`, where a pattern still finds the symbols around its op, and hands over just the ops that have changed. Those
//! replace the contents of the originals when their turn comes, as do their warnings and their error. So all that can
//! be seen is what one thread gives, but for the handles within those ops.
//!
//! A pass can't vouch for the patterns that it applies. If one changes anything outside its op, the copies no longer
//! stand for the IR, and the calling thread does the rest alone.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Pass;
use super::pipeline::run_on;
use crate::ir::parallel::{self, Piece};
use crate::ir::{Diagnostic, Ir, Op, Result};
use crate::traits::IsolatedFromAbove;

/// Each worker has a copy of the IR, so this bounds the memory.
const MAX_WORKERS: usize = 8;

/// What a helper has made of a piece.
struct Done {
    changed: Vec<Op>,
    copies: Ir,
    warnings: Vec<Diagnostic>,
    outcome: Result,
}

/// Whether `ops` share nothing, and are enough work to outweigh the copies.
pub(super) fn is_worth_sharing(ops: &[Op], ir: &Ir) -> bool {
    let stands_alone = |op: &Op| {
        op.has::<IsolatedFromAbove>(ir)
            && op.operands(ir).len() + op.results(ir).len() + op.successors(ir).len() == 0
    };
    ops.len() > 1 && ops.iter().all(stands_alone) && ir.are_large(ops)
}

pub(super) fn run_on_each(pass: &(dyn Pass + Sync), ops: &[Op], ir: &mut Ir) -> Result {
    let pieces = parallel::cut_by_size(ir, ops);
    let job = &Job { pass, ops, has_strayed: AtomicBool::new(false) };
    let worker = |mut copy: Ir| {
        copy.take_warnings();
        move |piece| job.work_ahead(piece, &mut copy)
    };
    let workers: Vec<_> = std::iter::repeat_with(|| worker(ir.clone()))
        .take(parallel::count().min(pieces.len()).min(MAX_WORKERS))
        .collect();
    let mut outcome = Ok(());
    parallel::share(&pieces, workers.into_iter(), |piece, done| {
        outcome = match done.flatten().filter(|_| !job.has_strayed()) {
            Some(done) => take_over(done, ir),
            None => job.ops_of(piece).iter().try_for_each(|&op| job.run(op, ir)),
        };
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    outcome
}

struct Job<'a> {
    pass: &'a (dyn Pass + Sync),
    ops: &'a [Op],
    /// Whether the pass has changed something outside its op, on any thread.
    has_strayed: AtomicBool,
}

impl Job<'_> {
    fn ops_of(&self, (first, count): Piece<usize>) -> &[Op] {
        &self.ops[first..][..count]
    }

    fn has_strayed(&self) -> bool {
        self.has_strayed.load(Ordering::Relaxed)
    }

    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        let (outcome, has_stayed) = ir.stays_within(op, |ir| run_on(self.pass, op, ir));
        self.has_strayed.fetch_or(!has_stayed, Ordering::Relaxed);
        outcome
    }

    fn work_ahead(&self, piece: Piece<usize>, ir: &mut Ir) -> Option<Done> {
        let mut changed = Vec::new();
        let mut outcome = Ok(());
        for &op in self.ops_of(piece) {
            if outcome.is_err() || self.has_strayed() {
                break;
            }
            let before = ir.revision();
            outcome = self.run(op, ir);
            changed.extend((ir.revision() != before).then_some(op));
        }
        let warnings = ir.take_warnings();
        (!self.has_strayed()).then(|| Done { copies: ir.extract(&changed), changed, warnings, outcome })
    }
}

fn take_over(done: Done, ir: &mut Ir) -> Result {
    done.warnings.into_iter().for_each(|warning| ir.warn(warning));
    if !done.changed.is_empty() {
        ir.take_contents(&done.changed, done.copies)?;
        ir.forget_analyses();
    }
    done.outcome
}
