//! One op: its result names, its generic or its own syntax, and its location.

use std::iter::empty;

use super::numbering::Spelling;
use super::{OpPrinter, RegionStyle};
use crate::ir::registry::OpInfo;
use crate::ir::{Op, OpName};
use crate::text::op::format::Format;
use crate::text::op::hooks::CustomSyntax;
use crate::text::op::properties::properties;

impl OpPrinter<'_> {
    pub(super) fn operation(&mut self, op: Op) {
        let outer = (std::mem::replace(&mut self.op, op), std::mem::take(&mut self.gave_up));
        let location = op.location(self.ir);
        let collecting = self.is_collecting();
        if collecting {
            self.trailing_location(location);
        }
        self.result_names(op);
        if self.generic || !op.info(self.ir).is_some_and(|info| self.custom_op(op, info)) {
            self.generic_op(op);
        }
        if !collecting {
            self.trailing_location(location);
        }
        (self.op, self.gave_up) = outer;
    }

    #[inline]
    fn result_names(&mut self, op: Op) {
        let mut results = op.results(self.ir);
        while let Some(&first) = results.first() {
            let count = match self.numbering.value(first) {
                Spelling::Member(index) => {
                    let member = self.numbering.member(index);
                    self.spell(member.group);
                    self.write(":");
                    self.unsigned(member.size.into());
                    member.size as usize
                }
                spelling => {
                    self.spell(spelling);
                    1
                }
            };
            results = &results[count..];
            self.write(if results.is_empty() { " = " } else { ", " });
        }
    }

    /// Whether the op has a syntax of its own, and that could express it.
    #[inline]
    fn custom_op(&mut self, op: Op, info: &'static OpInfo) -> bool {
        let def = info.def;
        let start = self.flushed + self.out.len();
        let is_default = self.default_dialect.is_some_and(|dialect| std::ptr::eq(dialect, info.dialect));
        let can_stand_alone =
            || !def.name.contains('.') && !def.name.starts_with(|it: char| it.is_ascii_digit() || it == '$');
        self.write(if is_default && can_stand_alone() { def.name } else { &info.full_name });
        let outer_default =
            std::mem::replace(&mut self.default_dialect, def.default_dialect.map(|dialect| dialect()));
        if let Some(format) = def.hook::<Format>() {
            format.print(self, op, def);
        } else if let Some(syntax) = def.hook::<CustomSyntax>() {
            (syntax.print)(op, self);
        } else {
            self.gave_up = true;
        }
        self.default_dialect = outer_default;
        match start.checked_sub(self.flushed) {
            Some(start) if std::mem::take(&mut self.gave_up) => {
                self.out.truncate(start);
                false
            }
            _ => true,
        }
    }

    fn generic_op(&mut self, op: Op) {
        if self.is_collecting() {
            return self.collect_generic_op(op);
        }
        let ir = self.ir;
        match op.kind(ir) {
            // The macros allow nothing in such a name that needs an escape.
            OpName::Registered(info) => {
                ["\"", &info.full_name, "\""].into_iter().for_each(|text| self.write(text))
            }
            OpName::Unregistered(name) => self.string(name.text(ir)),
        }
        self.write("(");
        self.operands(op.operands(ir));
        self.write(")");
        if !op.successors(ir).is_empty() {
            self.write("[");
            self.list(op.successors(ir), |p, &block| p.successor(block));
            self.write("]");
        }
        if let Some(info) = op.info(ir) {
            self.entries(" <{", properties(info).iter().copied(), empty(), "}>");
        } else if let Some(properties) = op.properties(ir) {
            self.write(" <");
            self.attribute(properties);
            self.write(">");
        }
        if !op.regions(ir).is_empty() {
            self.write(" (");
            self.generic_regions(op);
            self.write(")");
        }
        self.entries(" {", empty(), op.discardable_attrs(ir).iter().copied(), "}");
        self.write(" : ");
        self.functional_type(op.operands(ir), op.results(ir));
    }

    /// MLIR numbers aliases in this order, which is not that of the text.
    fn collect_generic_op(&mut self, op: Op) {
        let ir = self.ir;
        self.generic_regions(op);
        self.types_of(op.operands(ir));
        self.types_of(op.results(ir));
        let inherent = op.info(ir).map_or(&[][..], properties).iter().copied();
        self.entries("", inherent, op.discardable_attrs(ir).iter().copied(), "");
    }

    fn generic_regions(&mut self, op: Op) {
        let outer_default = self.default_dialect.take();
        self.list(op.regions(self.ir), |p, &region| p.region(region, RegionStyle::FULL));
        self.default_dialect = outer_default;
    }
}
