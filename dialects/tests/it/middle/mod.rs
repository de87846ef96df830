//! Analyses, symbols, pipelines and compaction, from Rust.

mod analyses;
mod compaction;
mod dataflow;
mod pipelines;
mod symbols;

use odessa::prelude::*;
use odessa::text::{ParseOptions, Source};

/// Reads and verifies `text`, in which unregistered ops are allowed.
fn parse(text: &str) -> (Ir, Op) {
    let mut ir = Ir::new(&Context::new());
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    let module = ir.parse_source(&Source::new("test.mlir", text), &options).unwrap().module;
    (ir, *module)
}

fn ops_named(root: Op, name: &str, ir: &Ir) -> Vec<Op> {
    root.walk(ir).filter(|op| op.name(ir) == name).collect()
}
