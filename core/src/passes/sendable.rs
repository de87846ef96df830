//! A pipeline that can go to another thread.
//!
//! A [`Pipeline`] may hold any pass, and so can't. This holds passes that are `Send`, and those of a text as their
//! definitions and options, to be made where they are to run.

use std::fmt;

use super::pipeline::Step;
use super::{Pass, Pipeline};
use crate::ir::{Context, OpKind, Result};

type MakePass = Box<dyn FnOnce() -> Result<Box<dyn Pass>> + Send>;

/// What becomes a [`Pipeline`] on the thread that it is sent to.
///
/// ```
/// use odessa::passes::{Cse, SendPipeline};
/// use odessa::prelude::*;
///
/// let cx = Context::new();
/// let pipeline = SendPipeline::parse(&cx, "builtin.module(canonicalize)")?.pass(Cse::default());
/// let worker = std::thread::spawn(move || {
///     let mut ir = Ir::new(&cx);
///     let module = ir.parse("module {}")?;
///     pipeline.into_pipeline()?.run(*module, &mut ir)
/// });
/// worker.join().unwrap()?;
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Default)]
pub struct SendPipeline {
    pub(super) root: Option<String>,
    pub(super) steps: Vec<(Vec<String>, MakePass)>,
}

impl fmt::Debug for SendPipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SendPipeline").field("passes", &self.steps.len()).finish_non_exhaustive()
    }
}

impl SendPipeline {
    /// One that does nothing.
    pub fn new() -> SendPipeline {
        SendPipeline::default()
    }

    /// As [`Pipeline::parse`]. Its passes need not be `Send`.
    pub fn parse(cx: &Context, text: &str) -> Result<SendPipeline> {
        // That finds the mistakes in options now.
        Pipeline::parse(cx, text)?;
        super::pipeline_text::read(cx, text)
    }

    /// As [`Pipeline::pass`].
    #[must_use]
    pub fn pass(mut self, pass: impl Pass + Send) -> SendPipeline {
        self.steps.push((Vec::new(), Box::new(|| Ok(Box::new(pass)))));
        self
    }

    /// As [`Pipeline::nest`].
    #[must_use]
    pub fn nest<O: OpKind>(mut self, inner: SendPipeline) -> SendPipeline {
        for (mut path, pass) in inner.steps {
            path.insert(0, O::def().full_name().to_owned());
            self.steps.push((path, pass));
        }
        self
    }

    /// The pipeline to run.
    ///
    /// # Errors
    /// If a pass from a text now refuses its options.
    pub fn into_pipeline(self) -> Result<Pipeline> {
        let steps = self.steps.into_iter().map(|(path, make)| Ok(Step { path, pass: make()? }));
        Ok(Pipeline { root: self.root, steps: steps.collect::<Result<_>>()?, is_parallel: false })
    }
}
