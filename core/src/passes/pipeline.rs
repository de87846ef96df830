//! Running passes one after another.
//!
//! A pipeline is a flat list of steps: nesting is only the path from the root to the ops that a step runs on. Each
//! pass runs on all its ops before the next starts, so the whole IR is verified once for each. To verify function
//! by function would take a table of the module's symbols for each function. Only on several threads does one op go
//! through several passes before the next; see `parallel`.

use std::fmt;
use std::time::Duration;

use super::parallel::{self, SharedPass, Times};
use super::{Counted, Pass, PassDef, statistics};
use crate::ir::{Ir, Op, OpKind, Result};
use crate::message;
use crate::traits::IsolatedFromAbove;

/// In a pipeline's text, stands for every op that is isolated from above.
pub(super) const ANY: &str = "any";

/// Passes in order, each with the ops that it runs on. The IR is verified before the first and after each.
///
/// ```
/// use odessa::passes::{Canonicalize, Cse, Pipeline};
/// use odessa::prelude::*;
///
/// let mut ir = Ir::new(&Context::new());
/// let module = ir.parse("module @inner {}")?;
/// Pipeline::new().pass(Canonicalize::default()).pass(Cse::default()).run(*module, &mut ir)?;
/// Pipeline::parse(&ir, "builtin.module(canonicalize, cse)")?.run(*module, &mut ir)?;
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Debug, Default)]
pub struct Pipeline {
    /// The name that the op must have which it is run on.
    pub(super) root: Option<String>,
    pub(super) steps: Vec<Step>,
    pub(super) is_parallel: bool,
}

pub(super) struct Step {
    /// The names of the ops to descend through, from the root's children on.
    pub(super) path: Vec<String>,
    pub(super) pass: Box<dyn Pass>,
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.iter().try_for_each(|name| write!(f, "{name}/"))?;
        f.write_str(self.pass.def().name)
    }
}

/// What [`Pipeline::run_observed`] tells of a pass that has run and left valid IR.
#[derive(Debug)]
#[non_exhaustive]
pub struct PassReport<'a> {
    /// The pass.
    pub pass: &'static PassDef,
    /// The ops that it ran on.
    pub ops: &'a [Op],
    /// How long it took.
    pub running: Duration,
    /// How long the verifier took afterwards.
    pub verifying: Duration,
    /// What it has counted.
    pub statistics: &'a [Counted],
}

/// What [`Pipeline::run_instrumented`] tells of each pass.
#[cfg_attr(not(feature = "opt"), allow(dead_code, reason = "only the opt tool reads all of them"))]
pub(crate) enum PassEvent<'a> {
    Before(&'static PassDef),
    After(PassReport<'a>),
    /// It returned an error, or left the IR invalid.
    Failed(&'static PassDef),
}

type Observer<'a> = &'a mut dyn FnMut(PassEvent<'_>, &Ir);

/// What is done between two passes.
#[derive(Clone, Copy)]
pub(crate) struct Care {
    /// Without it, nothing is verified.
    pub verifies_each: bool,
    /// Whether the observer must see the IR as each pass finds and leaves it.
    pub shows_each: bool,
}

impl Pipeline {
    /// A pipeline that does nothing.
    pub fn new() -> Pipeline {
        Pipeline::default()
    }

    /// Appends a pass.
    #[must_use]
    pub fn pass(self, pass: impl Pass) -> Pipeline {
        self.boxed_pass(Box::new(pass))
    }

    /// Appends a pass from [`PassDef::instantiate`].
    #[must_use]
    pub fn boxed_pass(mut self, pass: Box<dyn Pass>) -> Pipeline {
        self.steps.push(Step { path: Vec::new(), pass });
        self
    }

    /// Appends `inner`, to run on each `O` that lies directly in this pipeline's op.
    #[must_use]
    pub fn nest<O: OpKind>(mut self, inner: Pipeline) -> Pipeline {
        for mut step in inner.steps {
            step.path.insert(0, O::def().full_name().to_owned());
            self.steps.push(step);
        }
        self
    }

    /// Lets each pass that says `isolated` run on all its ops at once. The text and the diagnostics are those of one
    /// thread, but what lies within those ops may get new handles.
    #[must_use]
    pub fn in_parallel(self) -> Pipeline {
        Pipeline { is_parallel: true, ..self }
    }

    /// Runs the passes on `root`. Their warnings wait in [`Ir::take_warnings`].
    ///
    /// # Errors
    /// If `root` is invalid to begin with; no pass runs then. If a pass fails, or leaves invalid IR; a note names it.
    pub fn run(&self, root: Op, ir: &mut Ir) -> Result {
        self.verify_first(root, ir)?;
        self.run_instrumented(root, ir, Care { verifies_each: true, shows_each: false }, &mut |_, _| {})
    }

    /// Like [`Pipeline::run`], and calls `observer` after each pass.
    pub fn run_observed(
        &self,
        root: Op,
        ir: &mut Ir,
        mut observer: impl FnMut(PassReport<'_>, &Ir),
    ) -> Result {
        self.verify_first(root, ir)?;
        self.run_instrumented(root, ir, Care { verifies_each: true, shows_each: true }, &mut |event, ir| {
            if let PassEvent::After(report) = event {
                observer(report, ir);
            }
        })
    }

    fn verify_first(&self, root: Op, ir: &Ir) -> Result {
        if !self.steps.is_empty() {
            root.verify(ir).map_err(|error| error.note("the IR was invalid before any pass ran"))?;
        }
        Ok(())
    }

    /// Runs the passes on a `root` that is known to be valid.
    pub(crate) fn run_instrumented(
        &self,
        root: Op,
        ir: &mut Ir,
        care: Care,
        observer: Observer<'_>,
    ) -> Result {
        self.check_root(root, ir)?;
        for group in self.steps.chunk_by(|step, next| !care.shows_each && step.can_go_with(next)) {
            observer(PassEvent::Before(group[0].pass.def()), ir);
            if self.is_parallel && run_together(group, root, ir, care, observer) {
                continue;
            }
            for (position, step) in group.iter().enumerate() {
                if position > 0 {
                    observer(PassEvent::Before(step.pass.def()), ir);
                }
                step.run(root, ir, care, observer)?;
            }
        }
        Ok(())
    }

    fn check_root(&self, root: Op, ir: &Ir) -> Result {
        match self.root.as_deref() {
            Some(name) if name != ANY && name != root.name(ir) => {
                let error = root.error(ir, message!("can't run a pipeline that is for '{name}'"));
                Err(error.note(message!("nest it: '{}({name}(…))'", root.name(ir))))
            }
            _ => Ok(()),
        }
    }
}

/// A function that tells how long ago this was called. A browser has no clock for it, and there it is always zero.
pub(super) fn stopwatch() -> impl Fn() -> Duration {
    let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
    let start = has_clock.then(std::time::Instant::now);
    move || start.map_or(Duration::ZERO, |start| start.elapsed())
}

pub(super) fn run_on(pass: &dyn Pass, op: Op, ir: &mut Ir) -> Result {
    let location = op.location(ir);
    pass.run(op, ir).map_err(|error| {
        let note = message!("the pass '{}' failed", pass.def().name);
        error.at(location).note(note).in_context(ir)
    })
}

/// Runs a `group` of steps on several threads, and says whether it has.
fn run_together(group: &[Step], root: Op, ir: &mut Ir, care: Care, observer: Observer<'_>) -> bool {
    let Some(passes) = group.iter().map(Step::shared).collect::<Option<Vec<_>>>() else { return false };
    let ops = group[0].targets(root, ir);
    if !parallel::is_worth_sharing(&ops, ir) {
        return false;
    }
    let counted: Vec<_> = group.iter().map(|step| statistics::totals(&*step.pass)).collect();
    let Some(times) = parallel::try_run(&passes, root, &ops, care.verifies_each, ir) else { return false };
    for ((step, times), counted) in group.iter().zip(times).zip(counted) {
        step.report(&ops, times, counted, ir, observer);
    }
    true
}

impl Step {
    fn run(&self, root: Op, ir: &mut Ir, care: Care, observer: Observer<'_>) -> Result {
        let pass = self.pass.def();
        let ops = self.targets(root, ir);
        let counted = statistics::totals(&*self.pass);
        let elapsed = stopwatch();
        let mut outcome =
            ir.keeping(pass.keeps, |ir| ops.iter().try_for_each(|&op| run_on(&*self.pass, op, ir)));
        let running = elapsed();
        if outcome.is_ok() && care.verifies_each {
            let note = || message!("the pass '{}' left the IR invalid", pass.name);
            outcome = root.verify(ir).map(drop).map_err(|error| error.note(note()));
        }
        match outcome {
            Ok(()) => {
                self.report(&ops, Times { running, verifying: elapsed() - running }, counted, ir, observer)
            }
            Err(_) => observer(PassEvent::Failed(pass), ir),
        }
        outcome
    }

    fn report(
        &self,
        ops: &[Op],
        times: Times,
        counted_before: Vec<Counted>,
        ir: &Ir,
        observer: Observer<'_>,
    ) {
        let mut statistics = statistics::totals(&*self.pass);
        for (total, before) in statistics.iter_mut().zip(counted_before) {
            total.count = total.count.saturating_sub(before.count);
        }
        let Times { running, verifying } = times;
        let report = PassReport { pass: self.pass.def(), ops, running, verifying, statistics: &statistics };
        observer(PassEvent::After(report), ir);
    }

    /// The pass, if it may run on several ops at once.
    fn shared(&self) -> Option<SharedPass<'_>> {
        (self.pass.def().share)(&*self.pass)
    }

    /// Whether an op may go on to `next` before the others are through this step.
    fn can_go_with(&self, next: &Step) -> bool {
        let anchor = |step: &Step| step.pass.def().anchor.map(|anchor| std::ptr::from_ref(anchor()));
        self.path == next.path && anchor(self) == anchor(next) && self.shared().and(next.shared()).is_some()
    }

    /// The ops at the end of the path, or for a pass with an anchor the outermost ops of that kind within them.
    fn targets(&self, root: Op, ir: &Ir) -> Vec<Op> {
        let mut ops = vec![root];
        for name in &self.path {
            let is_named =
                |op: &Op| if name == ANY { op.has::<IsolatedFromAbove>(ir) } else { op.name(ir) == name };
            for parent in std::mem::take(&mut ops) {
                ops.extend(parent.children(ir).filter(is_named));
            }
        }
        let Some(anchor) = self.pass.def().anchor else { return ops };
        let is_anchor = |op: Op| op.def(ir).is_some_and(|def| std::ptr::eq(def, anchor()));
        for op in std::mem::take(&mut ops) {
            ops.extend(op.walk_if(ir, |op| !is_anchor(op)).filter(|&op| is_anchor(op)));
        }
        ops
    }
}
