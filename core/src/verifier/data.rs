//! The `verify_uses` of types and attributes, by which the symbols that they name are checked.
//!
//! What a name means depends only on the nearest symbol table. So a type is checked once for each table, at the first op
//! in it that holds the type.

use rustc_hash::FxHashSet;

use crate::ir::{Analyses, Diagnostic, Ir, Nested, Op};

/// The failures of all types and attributes within `root`.
pub(super) fn verify_uses(root: Op, ir: &Ir, analyses: &mut Analyses) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    for op in root.walk(ir) {
        let table = op.symbol_table(ir);
        let mut pending = held_by(op, ir);
        while let Some(part) = pending.pop() {
            if !seen.insert((table, part)) {
                continue;
            }
            let def = match part {
                Nested::Type(ty) => ty.def(ir),
                Nested::Attribute(attr) => attr.def(ir),
            };
            if let Some(Err(problem)) = def.verify_uses.map(|verify| verify(part, op, ir, analyses)) {
                found.push(op.blame(ir, problem));
            }
            pending.extend(part.children(ir));
        }
    }
    found
}

/// The attributes of `op`, and the types of what it defines and uses.
fn held_by(op: Op, ir: &Ir) -> Vec<Nested> {
    let discardable = op.discardable_attrs(ir).iter().map(|attr| attr.value);
    let attrs = op.inherent_slots(ir).iter().flatten().copied().chain(discardable);
    let arguments = op.blocks(ir).flat_map(|block| block.argument_types(ir));
    let types = op.operand_types(ir).chain(op.result_types(ir)).chain(arguments);
    attrs.map(Nested::from).chain(types.map(Nested::from)).collect()
}
