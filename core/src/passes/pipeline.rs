//! Running passes one after another.
//!
//! A pipeline is a flat list of steps: nesting is only the path from the root to the ops that a step runs on. Each
//! pass runs on all its ops before the next starts, so the whole IR is verified once for each. To verify function
//! by function would take a table of the module's symbols for each function.

use std::fmt;
use std::time::Duration;

use super::{Counted, Pass, PassDef, parallel, statistics};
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
        self.run_observed(root, ir, |_, _| {})
    }

    /// Like [`Pipeline::run`], and calls `observer` after each pass.
    pub fn run_observed(
        &self,
        root: Op,
        ir: &mut Ir,
        mut observer: impl FnMut(PassReport<'_>, &Ir),
    ) -> Result {
        if !self.steps.is_empty() {
            root.verify(ir).map_err(|error| error.note("the IR was invalid before any pass ran"))?;
        }
        self.run_instrumented(root, ir, true, &mut |event, ir| {
            if let PassEvent::After(report) = event {
                observer(report, ir);
            }
        })
    }

    /// Runs the passes on a `root` that is known to be valid. Without `verify_each`, nothing is verified.
    pub(crate) fn run_instrumented(
        &self,
        root: Op,
        ir: &mut Ir,
        verify_each: bool,
        observer: &mut dyn FnMut(PassEvent<'_>, &Ir),
    ) -> Result {
        self.check_root(root, ir)?;
        for step in &self.steps {
            let pass = step.pass.def();
            observer(PassEvent::Before(pass), ir);
            let ops = step.targets(root, ir);
            let counted_before = statistics::totals(&*step.pass);
            let elapsed = stopwatch();
            let mut outcome = ir.keeping(pass.keeps, |ir| step.run(&ops, self.is_parallel, ir));
            let running = elapsed();
            if outcome.is_ok() && verify_each {
                let note = || message!("the pass '{}' left the IR invalid", pass.name);
                outcome = root.verify(ir).map(drop).map_err(|error| error.note(note()));
            }
            if outcome.is_err() {
                observer(PassEvent::Failed(pass), ir);
                return outcome;
            }
            let verifying = elapsed() - running;
            let mut statistics = statistics::totals(&*step.pass);
            for (total, before) in statistics.iter_mut().zip(counted_before) {
                total.count = total.count.saturating_sub(before.count);
            }
            observer(
                PassEvent::After(PassReport { pass, ops: &ops, running, verifying, statistics: &statistics }),
                ir,
            );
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
fn stopwatch() -> impl Fn() -> Duration {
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

impl Step {
    fn run(&self, ops: &[Op], is_parallel: bool, ir: &mut Ir) -> Result {
        match (self.pass.def().share)(&*self.pass) {
            Some(pass) if is_parallel && parallel::is_worth_sharing(ops, ir) => {
                parallel::run_on_each(pass, ops, ir)
            }
            _ => ops.iter().try_for_each(|&op| run_on(&*self.pass, op, ir)),
        }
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
