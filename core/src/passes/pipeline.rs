//! Running passes one after another.
//!
//! A pipeline is a flat list of steps: nesting is only the path from the root to the ops that a step runs on. Each
//! pass runs on all its ops before the next starts, so the whole IR is verified once for each. To verify function
//! by function would take a table of the module's symbols for each function.

use std::time::{Duration, Instant};

use super::{Pass, PassDef};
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
#[derive(Default)]
pub struct Pipeline {
    /// The name that the op must have which it is run on.
    pub(super) root: Option<String>,
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    /// The names of the ops to descend through, from the root's children on.
    pub(super) path: Vec<String>,
    pub(super) pass: Box<dyn Pass>,
}

/// What [`Pipeline::run_observed`] tells of a pass that has run and left valid IR.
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

    /// Runs the passes on `root`.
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
            let start = Instant::now();
            let mut outcome = step.run(&ops, ir);
            let running = start.elapsed();
            if outcome.is_ok() && verify_each {
                let note = || message!("the pass '{}' left the IR invalid", pass.name);
                outcome = root.verify(ir).map(drop).map_err(|error| error.note(note()));
            }
            if outcome.is_err() {
                observer(PassEvent::Failed(pass), ir);
                return outcome;
            }
            let verifying = start.elapsed() - running;
            observer(PassEvent::After(PassReport { pass, ops: &ops, running, verifying }), ir);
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

impl Step {
    fn run(&self, ops: &[Op], ir: &mut Ir) -> Result {
        for &op in ops {
            let location = op.location(ir);
            if let Err(error) = self.pass.run(op, ir) {
                let note = message!("the pass '{}' failed", self.pass.def().name);
                return Err(error.at(location).note(note).in_context(ir));
            }
        }
        Ok(())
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
