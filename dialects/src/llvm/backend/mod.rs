//! What the exporter and the compiler share: reading ops by the names of their parts, and working out constants.

mod constants;
mod fields;

use odessa::prelude::*;

pub(super) use constants::{Constant, Evaluator, Filling, Members, is_leaf, part};
pub(super) use fields::Fields;

/// Short IR can stand for something huge, through aliases and splats. One type or constant may take this many bytes.
const MAX_BYTES: usize = 1 << 30;

pub(super) fn ensure_fits(bytes: impl TryInto<usize>) -> Result {
    let fits = bytes.try_into().is_ok_and(|bytes| bytes <= MAX_BYTES);
    ensure!(fits, "has a type or a constant that would take over {} MiB", MAX_BYTES >> 20);
    Ok(())
}

/// The name of `op` after its `llvm.`, if this dialect declares it.
pub(super) fn mnemonic(op: Op, ir: &Ir) -> Result<&str> {
    let name = op.name(ir);
    let is_ours = op.dialect(ir).is_some_and(|dialect| std::ptr::eq(dialect, super::Llvm::def()));
    match name.strip_prefix("llvm.") {
        Some(mnemonic) if is_ours && op.def(ir).is_some() => Ok(mnemonic),
        Some(_) => bail!(
            "can't be translated, since it is kept unchecked; for an intrinsic, use 'llvm.call_intrinsic'"
        ),
        None => bail!("is not of the llvm dialect; run '--convert-to-llvm' first"),
    }
}

/// Runs one level of a recursion over types, constants or metadata, on a fresh stack if this one runs low.
pub(super) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

pub(super) fn children(op: Op, ir: &Ir) -> impl Iterator<Item = Op> {
    op.regions(ir).iter().flat_map(|region| region.ops(ir))
}

/// What the module `root` holds. Any other op stands for a module that holds only it.
pub(super) fn top_level_ops(root: Op, ir: &Ir) -> Vec<Op> {
    if root.is::<ModuleOp>(ir) { children(root, ir).collect() } else { vec![root] }
}

/// What the region of a global or an alias returns, if it has one.
pub(super) fn returned_by(op: Op, ir: &Ir) -> Option<Value> {
    let last = op.regions(ir).first()?.entry(ir)?.last_op(ir)?;
    last.operands(ir).first().copied()
}

/// The operands of a call that go to its callee. Those for successors follow them, and then those of the bundles.
pub(super) fn passed_by(call: Op, ir: &Ir) -> &[Value] {
    let for_successors: usize = call.successors(ir).iter().map(|block| block.arguments(ir).len()).sum();
    let operands = call.operands(ir);
    let bundled: usize = bundles_of(call, ir).iter().map(|bundle| bundle.len()).sum();
    &operands[..operands.len().saturating_sub(for_successors + bundled)]
}

/// The operands of each bundle, for an op that can have such.
pub(super) fn bundles_of(call: Op, ir: &Ir) -> Vec<&[Value]> {
    let is_for_bundles = |field: &odessa::ValueField| field.name == "op_bundle_operands";
    match call.def(ir).and_then(|def| def.operands.iter().position(is_for_bundles)) {
        Some(field) => call.parts(ir).operand_lists(field).collect(),
        None => Vec::new(),
    }
}
