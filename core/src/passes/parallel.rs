//! Running some passes on many isolated ops at once.
//!
//! Each thread works in a copy of the whole `Ir`, where a pattern still finds the symbols around its op. It takes one op
//! after another through all the passes, so that they share the cost of the copy and find the op in the cache. Helpers
//! hand the ops that have changed to the calling thread, whose copy becomes the IR at the end. All that can be seen is
//! what one thread gives, but for the handles within those ops.
//!
//! That holds only if all goes well. If a pass fails, leaves invalid IR, or applies a pattern that changes something outside
//! its op, all copies are dropped. The IR is then as it was, and the caller runs the passes in order to say what happens.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::Pass;
use super::pipeline::{run_on, stopwatch};
use crate::ir::{Diagnostic, Ir, Op};
use crate::support::threads;
use crate::traits::IsolatedFromAbove;

/// Each thread has a copy of the IR, so this bounds the memory.
const MAX_THREADS: usize = 8;
/// A helper hands over this many changed ops at a time, so that taking them over overlaps with its work.
const OPS_PER_DELIVERY: usize = 64;

pub(super) type SharedPass<'a> = &'a (dyn Pass + Sync);

/// How long a pass has run and been verified, as the mean over the threads.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    pub running: Duration,
    pub verifying: Duration,
}

/// Whether `ops` share nothing, and are enough work to outweigh the copies.
pub(super) fn is_worth_sharing(ops: &[Op], ir: &Ir) -> bool {
    let stands_alone = |op: &Op| {
        op.has::<IsolatedFromAbove>(ir)
            && op.operands(ir).len() + op.results(ir).len() + op.successors(ir).len() == 0
    };
    ops.len() > 1 && ops.iter().all(stands_alone) && ir.are_large(ops)
}

/// Runs the `passes` on the `ops` within `root`, and gives the times of each; or leaves the IR alone.
pub(super) fn try_run(
    passes: &[SharedPass<'_>],
    root: Op,
    ops: &[Op],
    verify_each: bool,
    ir: &mut Ir,
) -> Option<Vec<Times>> {
    let job =
        Job { passes, ops, verify_each, original: ir, next: AtomicUsize::new(0), has_failed: false.into() };
    let (sender, deliveries) = mpsc::channel();
    let mut own = None;
    let helpers = threads::count().min(MAX_THREADS) - 1;
    let mut logs = threads::with_crew(helpers, || own = Some(job.lead(&deliveries)), || job.help(&sender));
    let Worker { ir: mut result, log } = own?;
    logs.push(log);
    job.take_over(&deliveries, &mut result);

    let elapsed = stopwatch();
    if job.has_failed() || (verify_each && root.verify(&result).is_err()) {
        return None;
    }
    let mut times = vec![Times::default(); passes.len()];
    times.last_mut()?.verifying = elapsed();
    let threads = logs.len() as u32;
    let mut warnings = Vec::new();
    for log in logs {
        for (sum, own) in times.iter_mut().zip(log.times) {
            sum.running += own.running / threads;
            sum.verifying += own.verifying / threads;
        }
        warnings.extend(log.warnings);
    }
    warnings.sort_by_key(|&(turn, _)| turn);
    let earlier = ir.take_warnings();
    for warning in earlier.into_iter().chain(warnings.into_iter().map(|(_, warning)| warning)) {
        result.warn(warning);
    }
    result.forget_analyses();
    *ir = result;
    Some(times)
}

struct Job<'a> {
    passes: &'a [SharedPass<'a>],
    ops: &'a [Op],
    verify_each: bool,
    original: &'a Ir,
    /// The position of the first op that no thread has taken.
    next: AtomicUsize,
    has_failed: AtomicBool,
}

struct Worker {
    ir: Ir,
    log: Log,
}

struct Log {
    /// By pass.
    times: Vec<Times>,
    /// Each after the positions of its pass and its op, in whose order one thread would give them.
    warnings: Vec<((usize, usize), Diagnostic)>,
}

/// Ops that a helper has changed, and an `Ir` that holds just their copies.
type Delivery = (Vec<Op>, Ir);

impl Job<'_> {
    fn lead(&self, deliveries: &mpsc::Receiver<Delivery>) -> Worker {
        let mut worker = self.worker();
        while let Some(position) = self.take_op() {
            self.run(position, &mut worker);
            self.take_over(deliveries, &mut worker.ir);
        }
        worker
    }

    fn help(&self, lead: &mpsc::Sender<Delivery>) -> Option<Log> {
        let first = self.take_op()?;
        let mut worker = self.worker();
        let mut changed = Vec::new();
        let deliver = |changed: Vec<Op>, ir: &Ir| {
            if !changed.is_empty() && !self.has_failed() {
                let copies = ir.extract(&changed);
                // The receiver outlives every helper.
                _ = lead.send((changed, copies));
            }
        };
        for position in std::iter::once(first).chain(std::iter::from_fn(|| self.take_op())) {
            let before = worker.ir.revision();
            self.run(position, &mut worker);
            changed.extend((worker.ir.revision() != before).then_some(self.ops[position]));
            if changed.len() == OPS_PER_DELIVERY {
                deliver(std::mem::take(&mut changed), &worker.ir);
            }
        }
        deliver(changed, &worker.ir);
        Some(worker.log)
    }

    fn worker(&self) -> Worker {
        let mut ir = self.original.clone();
        ir.take_warnings();
        Worker { ir, log: Log { times: vec![Times::default(); self.passes.len()], warnings: Vec::new() } }
    }

    fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    fn fail(&self) {
        self.has_failed.store(true, Ordering::Relaxed);
    }

    fn take_op(&self) -> Option<usize> {
        let position = self.next.fetch_add(1, Ordering::Relaxed);
        (position < self.ops.len() && !self.has_failed()).then_some(position)
    }

    /// Takes the op at `position` through all passes.
    fn run(&self, position: usize, Worker { ir, log }: &mut Worker) {
        let op = self.ops[position];
        for (step, &pass) in self.passes.iter().enumerate() {
            if self.has_failed() {
                return;
            }
            let elapsed = stopwatch();
            let before = ir.revision();
            let (outcome, has_stayed) =
                ir.stays_within(op, |ir| ir.keeping(pass.def().keeps, |ir| run_on(pass, op, ir)));
            let running = elapsed();
            // After the last pass, the whole IR is verified.
            let is_in_doubt = self.verify_each && ir.revision() != before && step + 1 < self.passes.len();
            if outcome.is_err() || !has_stayed || (is_in_doubt && !op.is_valid_within(ir)) {
                self.fail();
            }
            log.times[step].running += running;
            log.times[step].verifying += elapsed() - running;
            log.warnings.extend(ir.take_warnings().into_iter().map(|warning| ((step, position), warning)));
        }
    }

    fn take_over(&self, deliveries: &mpsc::Receiver<Delivery>, ir: &mut Ir) {
        for (changed, copies) in deliveries.try_iter() {
            if self.has_failed() || ir.take_contents(&changed, copies).is_err() {
                self.fail();
            }
        }
    }
}
