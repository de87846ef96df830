//! A function's blocks. Values are named `%v0` and on, and blocks `b0` and on.

mod calls;
mod edges;
mod instructions;
mod intrinsics;
mod memory;
mod templates;
mod terminators;

use std::fmt::Write;
use std::rc::Rc;

use odessa::prelude::*;
use rustc_hash::FxHashMap;

pub(super) use edges::block_label;
pub(super) use instructions::{address_flags, address_indices, overflow_flags};
pub(super) use templates::Templates;

use super::Exporter;
use super::metadata::{Node, Subprogram};
use super::text::push_number;
use crate::llvm::backend::{Evaluator, is_leaf, mnemonic};
use crate::llvm::{DereferenceableAttr, VoidType};
use templates::{Form, Template};

pub(super) struct Body<'a, 'ir> {
    exporter: &'a mut Exporter<'ir>,
    ir: &'ir Ir,
    values: FxHashMap<Value, Spelling>,
    edges: edges::Edges,
    scope: Option<Subprogram<'ir>>,
    /// That of the op at hand.
    form: Form,
    /// While a template is made, the op that it is made of.
    model: Option<Op>,
}

/// How a value is written.
#[derive(Clone)]
enum Spelling {
    /// `%v7`
    Numbered(usize),
    Constant(Rc<str>),
}

impl<'a, 'ir> Body<'a, 'ir> {
    pub fn write(
        exporter: &'a mut Exporter<'ir>,
        region: Region,
        scope: Option<Subprogram<'ir>>,
        out: &mut String,
    ) -> Result {
        let ir = exporter.ir;
        let edges = edges::Edges::new(region, ir);
        let mut body =
            Body { exporter, ir, values: FxHashMap::default(), edges, scope, form: Form::new(), model: None };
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
        let mut names = (0..).map(Spelling::Numbered);
        for block in region.blocks(ir) {
            if block.is_entry(ir) || block.uses(ir).next().is_some() {
                self.values.extend(block.arguments(ir).iter().copied().zip(&mut names));
            } else {
                let poison = std::iter::repeat(Spelling::Constant("poison".into()));
                self.values.extend(block.arguments(ir).iter().copied().zip(poison));
            }
            for op in block.ops(ir) {
                let blame = |error| op.blame(ir, error);
                match *op.results(ir) {
                    [result] if is_leaf(mnemonic(op, ir).map_err(blame)?) => {
                        let text = self.constant_text(op, result).map_err(blame)?;
                        self.values.insert(result, Spelling::Constant(text));
                    }
                    ref results => self.values.extend(results.iter().copied().zip(&mut names)),
                }
            }
        }
        Ok(())
    }

    fn constant_text(&mut self, op: Op, result: Value) -> Result<Rc<str>> {
        templates::describe(op, self.ir, &mut self.form);
        if let Some(text) = self.exporter.templates.constants.get(&self.form) {
            return Ok(text.clone());
        }
        let ty = result.ty(self.ir);
        let constant = self.exporter.leaf(op, ty)?;
        let mut text = String::new();
        self.exporter.write_constant(&constant, ty, &mut text)?;
        let text = Rc::<str>::from(text);
        self.exporter.templates.constants.insert(self.form.clone(), text.clone());
        Ok(text)
    }

    fn write_op(&mut self, op: Op, out: &mut String) -> Result {
        let ir = self.ir;
        let name = mnemonic(op, ir)?;
        // Of debug information, only lines are written.
        if is_leaf(name) || name == "blocktag" || name.starts_with("intr.dbg.") {
            return Ok(());
        }
        out.push_str("  ");
        if let [result] = *op.results(ir)
            && !result.ty(ir).is::<VoidType>(ir)
        {
            self.write_value(result, out)?;
            out.push_str(" = ");
        }
        match self.template(op, name)? {
            Some(template) => self.fill(&template, op, out)?,
            None => out.push_str(&self.instruction_with_metadata(op, name)?),
        }
        if let Some(scope) = self.scope {
            // Writing to a `String` can't fail.
            let _ = write!(out, ", !dbg {}", self.exporter.line(op, scope));
        }
        out.push('\n');
        Ok(())
    }

    /// The template for the form of `op`, if there is one or `op` is fit to make it.
    fn template(&mut self, op: Op, name: &str) -> Result<Option<Rc<Template>>> {
        templates::describe(op, self.ir, &mut self.form);
        if let Some(template) = self.exporter.templates.instructions.get(&self.form) {
            return Ok(Some(template.clone()));
        }
        if !templates::is_fit(self.exporter.fields(op), name) {
            return Ok(None);
        }
        self.model = Some(op);
        let marked = self.instruction_with_metadata(op, name);
        self.model = None;
        let template = Rc::new(Template::new(&marked?));
        self.exporter.templates.instructions.insert(self.form.clone(), template.clone());
        Ok(Some(template))
    }

    fn fill(&self, template: &Template, op: Op, out: &mut String) -> Result {
        let operands = op.operands(self.ir);
        for (before, hole) in &template.holes {
            out.push_str(before);
            match operands.get(*hole) {
                Some(&operand) => self.write_value(operand, out)?,
                None => self.write_destination(op, hole - operands.len(), out),
            }
        }
        out.push_str(&template.end);
        Ok(())
    }

    /// All that follows the name of the result, but for the line.
    fn instruction_with_metadata(&mut self, op: Op, name: &str) -> Result<String> {
        let mut text = self.instruction(op, name)?;
        for (kind, node) in self.attachments(op) {
            // Writing to a `String` can't fail.
            let _ = write!(text, ", !{kind} {node}");
        }
        Ok(text)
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
        all
    }

    fn write_value(&self, value: Value, out: &mut String) -> Result {
        match self.values.get(&value) {
            Some(&Spelling::Numbered(number)) => push_number(out, "%v", number),
            Some(Spelling::Constant(text)) => out.push_str(text),
            None => bail!("uses a value from outside its function"),
        }
        Ok(())
    }

    fn value(&self, value: Value) -> Result<String> {
        let operands = self.model.map_or(&[][..], |model| model.operands(self.ir));
        if let Some(hole) = operands.iter().position(|&operand| operand == value) {
            return Ok(templates::mark(hole));
        }
        let mut text = String::new();
        self.write_value(value, &mut text)?;
        Ok(text)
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
