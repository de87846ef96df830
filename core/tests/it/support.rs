//! What many tests need.

use odessa::prelude::*;
use odessa::text::{ParseOptions, Parsed, Source};

/// Reads and verifies `text`, in which unregistered ops are allowed.
pub fn try_parse(ir: &mut Ir, text: &str) -> Result<Parsed> {
    let mut options = ParseOptions::default();
    options.allow_unregistered = true;
    ir.parse_source(&Source::new("test.mlir", text), &options)
}

pub fn parse(text: &str) -> (Ir, ModuleOp) {
    let mut ir = Ir::new(&Context::new());
    let module = try_parse(&mut ir, text).unwrap().module;
    (ir, module)
}

/// The ops of that name within `root`, in the order of the text.
pub fn ops_named(root: ModuleOp, name: &str, ir: &Ir) -> Vec<Op> {
    root.walk(ir).filter(|op| op.name(ir) == name).collect()
}

/// A module whose one op gives values of `types`.
pub fn module_with_values(types: &str) -> (Ir, ModuleOp, Vec<Value>) {
    let (ir, module) = parse(&format!("\"x.values\"() : () -> ({types})"));
    let values = ops_named(module, "x.values", &ir)[0].results(&ir).to_vec();
    (ir, module, values)
}

#[track_caller]
pub fn assert_says(error: &Diagnostic, expected: &str) {
    assert!(error.to_string().contains(expected), "expected {expected:?} in:\n{error}");
}
