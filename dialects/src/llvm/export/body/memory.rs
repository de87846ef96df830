//! The instructions that allocate, read, write and order memory.

use odessa::prelude::*;

use super::Body;
use crate::llvm::backend::Fields;
use crate::llvm::export::globals::alignment;
use crate::llvm::export::text::{Quoted, address_space, words};
use crate::llvm::{AtomicBinOp, AtomicOrdering, PointerType};

impl Body<'_, '_> {
    pub(super) fn access(&mut self, op: Op, name: &str) -> Result<String> {
        let (fields, ir) = (self.exporter.fields(op), self.ir);
        let mut operands = self.all_typed(op.operands(ir))?;
        let mut operation = String::new();
        match name {
            "alloca" => {
                operands.insert(0, self.exporter.ty(fields.require("elem_type", Fields::ty)?)?.to_string())
            }
            "load" => operands.insert(0, self.result_type(op)?.to_string()),
            "atomicrmw" => operation = fields.require("bin_op", Fields::read::<AtomicBinOp>)?.to_string(),
            _ => {}
        }
        let ordering = ordering(fields);
        let is_marked_atomic = matches!(name, "load" | "store") && !ordering.is_empty();
        let mut text = words([
            name,
            fields.keyword("inalloca", "inalloca"),
            if is_marked_atomic { "atomic" } else { "" },
            fields.keyword("weak", "weak"),
            fields.keyword("volatile_", "volatile"),
            // In MLIR, `and`, `or` and `xor` have an underscore.
            operation.trim_start_matches('_'),
            &operands.join(", "),
            &ordering,
        ]);
        if let Some(alignment) = alignment(fields) {
            text += &format!(", {alignment}");
        }
        if name == "alloca"
            && let Some(pointer) = op.result_types(ir).find_map(|ty| ty.get::<PointerType>(ir))
            && pointer.address_space != 0
        {
            text += &format!(", {}", address_space(pointer.address_space));
        }
        Ok(text)
    }
}

/// The scope and the orderings; nothing if the access is not atomic.
fn ordering(fields: Fields<'_>) -> String {
    let orderings =
        ["ordering", "success_ordering", "failure_ordering"].map(|name| fields.read::<AtomicOrdering>(name));
    let orderings = orderings.into_iter().flatten().filter(|&ordering| ordering != AtomicOrdering::NotAtomic);
    let orderings = words(orderings.map(|ordering| ordering.to_string()));
    match fields.text("syncscope") {
        Some(scope) if !orderings.is_empty() => format!("syncscope({}) {orderings}", Quoted(scope)),
        _ => orderings,
    }
}
