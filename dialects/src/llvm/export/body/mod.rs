//! A function's blocks. Values are named `%v0` and on, and blocks `b0` and on.

mod calls;
mod edges;
mod instructions;
mod intrinsics;
mod memory;
mod terminators;

use std::fmt::Write;
use std::rc::Rc;

use odessa::prelude::*;
use rustc_hash::FxHashMap;

pub(super) use edges::block_label;
pub(super) use instructions::{address_flags, address_indices, overflow_flags};

use super::Exporter;
use super::metadata::{Node, Subprogram};
use crate::llvm::backend::{Evaluator, is_leaf, mnemonic};
use crate::llvm::{DereferenceableAttr, VoidType};

pub(super) struct Body<'a, 'ir> {
    exporter: &'a mut Exporter<'ir>,
    ir: &'ir Ir,
    /// The name of each value, or for a constant its text.
    values: FxHashMap<Value, Rc<str>>,
    edges: edges::Edges,
    scope: Option<Subprogram<'ir>>,
}

impl<'a, 'ir> Body<'a, 'ir> {
    pub fn write(
        exporter: &'a mut Exporter<'ir>,
        region: Region,
        scope: Option<Subprogram<'ir>>,
        out: &mut String,
    ) -> Result {
        let ir = exporter.ir;
        let mut body =
            Body { exporter, ir, values: FxHashMap::default(), edges: edges::Edges::new(region, ir), scope };
        body.name_values(region)?;
        for block in region.blocks(ir) {
            body.start_block(block, out)?;
            for op in block.ops(ir) {
                body.write_op(op, out).map_err(|error| op.blame(ir, error))?;
            }
            body.end_block(block, out);
        }
        Ok(())
    }

    /// All are named first, since a block may use the values of a later one.
    fn name_values(&mut self, region: Region) -> Result {
        let ir = self.ir;
        let mut names = (0..).map(|number| Rc::from(format!("%v{number}")));
        for block in region.blocks(ir) {
            if block.is_entry(ir) || block.uses(ir).next().is_some() {
                self.values.extend(block.arguments(ir).iter().copied().zip(&mut names));
            } else {
                self.values.extend(block.arguments(ir).iter().map(|&argument| (argument, "poison".into())));
            }
            for op in block.ops(ir) {
                let blame = |error| op.blame(ir, error);
                match *op.results(ir) {
                    [result] if is_leaf(mnemonic(op, ir).map_err(blame)?) => {
                        let text = self.constant_text(op, result).map_err(blame)?;
                        self.values.insert(result, text.into());
                    }
                    ref results => self.values.extend(results.iter().copied().zip(&mut names)),
                }
            }
        }
        Ok(())
    }

    fn constant_text(&mut self, op: Op, result: Value) -> Result<String> {
        let ty = result.ty(self.ir);
        let constant = self.exporter.leaf(op, ty)?;
        let mut text = String::new();
        self.exporter.write_constant(&constant, ty, &mut text)?;
        Ok(text)
    }

    fn write_op(&mut self, op: Op, out: &mut String) -> Result {
        let ir = self.ir;
        let name = mnemonic(op, ir)?;
        // Of debug information, only lines are written.
        if is_leaf(name) || name == "blocktag" || name.starts_with("intr.dbg.") {
            return Ok(());
        }
        let instruction = self.instruction(op, name)?;
        out.push_str("  ");
        if let [result] = *op.results(ir)
            && !result.ty(ir).is::<VoidType>(ir)
        {
            out.push_str(&self.value(result)?);
            out.push_str(" = ");
        }
        out.push_str(&instruction);
        for (kind, node) in self.attachments(op) {
            // Writing to a `String` can't fail.
            let _ = write!(out, ", !{kind} {node}");
        }
        out.push('\n');
        Ok(())
    }

    /// Each kind of metadata that `op` has, with its node.
    fn attachments(&mut self, op: Op) -> Vec<(&'static str, Node)> {
        let fields = self.exporter.fields(op);
        let mut all = self.exporter.aliasing(op);
        let metadata = &mut self.exporter.metadata;
        if fields.is_set("nontemporal") {
            all.push(("nontemporal", metadata.tuple(["i32 1".into()])));
        }
        for (field, kind) in [("invariant", "invariant.load"), ("invariantGroup", "invariant.group")] {
            if fields.is_set(field) {
                all.push((kind, metadata.tuple([])));
            }
        }
        if let Some(promise) = fields.get::<DereferenceableAttr>("dereferenceable") {
            let kind = if promise.may_be_null { "dereferenceable_or_null" } else { "dereferenceable" };
            all.push((kind, metadata.tuple([format!("i64 {}", promise.bytes)])));
        }
        let weights = fields.integers("branch_weights");
        if !weights.is_empty() {
            let weights = weights.iter().map(|weight| format!("i32 {weight}"));
            all.push(("prof", metadata.tuple(["!\"branch_weights\"".into()].into_iter().chain(weights))));
        }
        all.extend(fields.attr("loop_annotation").map(|attr| ("llvm.loop", self.exporter.loop_node(attr))));
        all.extend(self.scope.map(|scope| ("dbg", self.exporter.line(op, scope))));
        all
    }

    fn value(&self, value: Value) -> Result<Rc<str>> {
        self.values
            .get(&value)
            .cloned()
            .ok_or_else(|| odessa::error!("uses a value from outside its function"))
    }

    fn type_of(&mut self, value: Value) -> Result<Rc<str>> {
        self.exporter.ty(value.ty(self.ir))
    }

    /// The value after its type.
    fn typed(&mut self, value: Value) -> Result<String> {
        Ok(format!("{} {}", self.type_of(value)?, self.value(value)?))
    }

    fn all_typed(&mut self, values: &[Value]) -> Result<Vec<String>> {
        values.iter().map(|&value| self.typed(value)).collect()
    }

    /// `void` if it has no result.
    fn result_type(&mut self, op: Op) -> Result<Rc<str>> {
        op.results(self.ir).first().map_or_else(|| Ok("void".into()), |&result| self.type_of(result))
    }
}
