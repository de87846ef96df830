//! Reading and changing a registered op by field. The generated accessors are thin calls of these.
//!
//! Most ops have one value for each field. The verifier and the printer ask for every field of every op, so that layout
//! is indexed directly.

use std::ops::Range;

use super::parts::single_or_rest;
use super::transaction::Edit;
use super::{Block, Ir, Op, Region, Value};
use crate::ir::registry::Layout;
use crate::ir::{Arity, FieldRef, Result, Type};
use crate::message;

impl Op {
    /// The values of an operand or result field; none for an attribute.
    ///
    /// # Panics
    /// If it has no such field.
    #[inline]
    pub fn field_values(self, ir: &Ir, field: FieldRef) -> &[Value] {
        match field {
            FieldRef::Operand(field) => self.__operands(ir, field),
            FieldRef::Result(field) => self.__results(ir, field),
            FieldRef::Attr(_) => &[],
        }
    }

    /// The type of a field's first value, or of an attribute.
    #[inline]
    pub(crate) fn field_type(self, ir: &Ir, field: FieldRef) -> Option<Type> {
        match field {
            FieldRef::Attr(field) => self.attr_type(ir, field),
            _ => self.field_values(ir, field).first().map(|value| value.ty(ir)),
        }
    }

    fn attr_type(self, ir: &Ir, field: usize) -> Option<Type> {
        self.inherent_slots(ir)[field].or_else(|| ir.default_of(self.registered(ir), field))?.ty(ir)
    }

    #[doc(hidden)]
    #[inline]
    pub fn __operands(self, ir: &Ir, field: usize) -> &[Value] {
        let operands = self.operands(ir);
        let info = self.registered(ir);
        match info.operand_layout {
            Layout::Fixed => std::slice::from_ref(&operands[field]),
            _ => &operands[info.operand_range(field, operands.len(), self.segments(ir))],
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn __results(self, ir: &Ir, field: usize) -> &[Value] {
        let results = self.results(ir);
        let info = self.registered(ir);
        match info.result_layout {
            Layout::Fixed => std::slice::from_ref(&results[field]),
            _ => &results[info.result_range(field, results.len(), self.segments(ir))],
        }
    }

    /// The regions of a region field.
    #[inline]
    pub(crate) fn region_field(self, ir: &Ir, field: usize) -> &[Region] {
        single_or_rest(self.regions(ir), field, self.registered(ir).def.regions[field].variadic)
    }

    /// The blocks of a successor field.
    #[inline]
    pub(crate) fn successor_field(self, ir: &Ir, field: usize) -> &[Block] {
        single_or_rest(self.successors(ir), field, self.registered(ir).def.successors[field].variadic)
    }

    #[doc(hidden)]
    pub fn __operand(self, ir: &Ir, field: usize) -> Value {
        self.__operands(ir, field)[0]
    }

    #[doc(hidden)]
    pub fn __result(self, ir: &Ir, field: usize) -> Value {
        self.__results(ir, field)[0]
    }

    /// Sets an operand field of one value.
    #[doc(hidden)]
    pub fn __set_operand(self, ir: &mut Ir, field: usize, value: Value) {
        let range = self.registered(ir).operand_range(field, self.operands(ir).len(), self.segments(ir));
        self.set_operand(ir, range.start, value);
    }

    /// Replaces the values of the operand field at `field`, and keeps the segment sizes right.
    ///
    /// # Errors
    /// If the field can't hold that many, or is a list of lists.
    pub fn set_operand_field(self, ir: &mut Ir, field: usize, values: &[Value]) -> Result {
        let declared = self.def(ir).and_then(|def| def.operands.get(field));
        let declared = declared.ok_or_else(|| self.error(ir, message!("has no operand field #{field}")))?;
        let fits = match declared.arity {
            Arity::Single => values.len() == 1,
            Arity::Optional => values.len() <= 1,
            Arity::Variadic => true,
            Arity::Nested(_) => false,
        };
        if !fits {
            return Err(
                self.error(ir, message!("can't hold a list of {} in '{}'", values.len(), declared.name))
            );
        }
        self.splice_operand_field(ir, field, values)
    }

    /// Sets an operand field that is a list of lists.
    #[doc(hidden)]
    pub fn __set_operand_lists(self, ir: &mut Ir, field: usize, lists: &[Vec<Value>]) -> Result {
        self.splice_operand_field(ir, field, &lists.concat())?;
        let old = self.registered(ir).list_lengths(field, self.segments(ir));
        let lengths = lists.iter().map(Vec::len);
        let new: Vec<u32> = std::iter::once(lists.len()).chain(lengths).map(|len| len as u32).collect();
        self.splice_segments(ir, old.start - 1..old.end, &new);
        Ok(())
    }

    /// Sets the successor field that holds all the remaining successors, from `field` on.
    #[doc(hidden)]
    pub fn __set_successors(self, ir: &mut Ir, field: usize, blocks: &[Block]) {
        for &block in blocks {
            ir.block_data(block);
        }
        let all = [&self.successors(ir)[..field], blocks].concat();
        if all != self.successors(ir) {
            ir.log(Edit::OpChanged(self));
        }
        ir.extra_mut(self).successors = ir.successors.replace(self, ir.extra(self).successors, &all);
        ir.touch(self);
    }

    fn splice_operand_field(self, ir: &mut Ir, field: usize, values: &[Value]) -> Result {
        let info = self.registered(ir);
        let range = info.operand_range(field, self.operands(ir).len(), self.segments(ir));
        if matches!(info.operand_layout, Layout::Even(2..)) && range.len() != values.len() {
            let name = info.def.operands[field].name;
            return Err(self.error(ir, message!("needs '{name}' to stay as long as its other operand lists")));
        }
        for &value in values {
            ir.value_data(value);
        }
        let all = [&self.operands(ir)[..range.start], values, &self.operands(ir)[range.end..]].concat();
        if all != self.operands(ir) {
            ir.log(Edit::OpChanged(self));
        }
        let old = ir.op_data(self).operands;
        ir.touch_definitions(old);
        ir.op_mut(self).operands = ir.operands.replace(self, old, &all);
        if info.operand_layout == Layout::Segmented {
            self.splice_segments(ir, field..field + 1, &[values.len() as u32]);
        }
        ir.touch(self);
        Ok(())
    }

    fn splice_segments(self, ir: &mut Ir, range: Range<usize>, new: &[u32]) {
        if self.segments(ir)[range.clone()] != *new {
            ir.log(Edit::OpChanged(self));
            ir.extra_mut(self).segments =
                ir.segments.splice(self.index(), ir.extra(self).segments, range, new);
        }
    }
}
