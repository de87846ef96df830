//! Giving an op several operands or results in place of one, or none, whichever fields they lie in.
//!
//! This is how generic code changes what a branch, a call or a return passes on. The new values join the field of the
//! one that they stand for, so only a field of variable length can take them.

use std::ops::Range;

use super::pool::Span;
use super::storage::{ERASED, PENDING};
use super::transaction::Edit;
use super::{Block, Ir, Op, Value};
use crate::ir::registry::Layout;
use crate::ir::{Arity, Result, Type, ValueField};
use crate::message;

impl Op {
    /// The positions of `values`, if they are a part of the slice of its operands.
    pub(crate) fn operand_positions(self, ir: &Ir, values: &[Value]) -> Option<Range<usize>> {
        let Some(first) = values.first() else { return Some(0..0) };
        let start = self.operands(ir).element_offset(first)?;
        Some(start..start + values.len())
    }

    /// Whether the operand at `index` lies in a field that may grow and shrink on its own.
    pub(crate) fn is_operand_in_list(self, ir: &Ir, index: usize) -> bool {
        let Some(info) = self.info(ir) else { return false };
        let range_of = |field| info.operand_range(field, self.operands(ir).len(), self.segments(ir));
        let field = (0..info.def.operands.len()).find(|&field| range_of(field).contains(&index));
        !matches!(info.operand_layout, Layout::Even(2..))
            && field.is_some_and(|field| info.def.operands[field].arity != Arity::Single)
    }

    /// Replaces its operands by `values`, of which `counts` says how many stand for each.
    pub(crate) fn expand_operands(self, ir: &mut Ir, counts: &[usize], values: &[Value]) -> Result {
        let mut segments = self.segments(ir).to_vec();
        if let Some(info) = self.info(ir) {
            let range_of = |field| info.operand_range(field, counts.len(), self.segments(ir));
            let sizes = self.field_sizes(ir, info.def.operands, info.operand_layout, counts, range_of)?;
            if info.operand_layout == Layout::Segmented {
                segments[..sizes.len()].copy_from_slice(&sizes);
            }
            for (field, declared) in info.def.operands.iter().enumerate() {
                let Arity::Nested(_) = declared.arity else { continue };
                let mut counts = counts[range_of(field)].iter();
                for length in &mut segments[info.list_lengths(field, self.segments(ir))] {
                    *length = counts.by_ref().take(*length as usize).sum::<usize>() as u32;
                }
            }
        }
        for &value in values {
            ir.value_data(value);
        }
        let old = ir.op_data(self).operands;
        ir.touch_definitions(old);
        ir.op_mut(self).operands = ir.operands.replace(self, old, values);
        self.finish_expansion(ir, &segments);
        Ok(())
    }

    /// Replaces each result by new ones of `types`. Gives the old results, which are now stand-ins that keep their
    /// uses, each with the values that took its place.
    pub(crate) fn expand_results(self, ir: &mut Ir, types: &[Vec<Type>]) -> Result<Vec<(Value, Vec<Value>)>> {
        let mut segments = self.segments(ir).to_vec();
        if let Some(info) = self.info(ir) {
            let counts: Vec<usize> = types.iter().map(Vec::len).collect();
            let range_of = |field| info.result_range(field, counts.len(), self.segments(ir));
            let sizes = self.field_sizes(ir, info.def.results, info.result_layout, &counts, range_of)?;
            if info.result_layout == Layout::Segmented {
                let start = info.operand_layout.stored(info.def.operands);
                segments[start..][..sizes.len()].copy_from_slice(&sizes);
            }
        }
        let start = ir.values.len();
        let mut replaced = Vec::new();
        for (old, types) in self.results(ir).to_vec().into_iter().zip(types) {
            ir.value_mut(old).source = PENDING;
            replaced.push((old, types.iter().map(|&ty| ir.new_value(ty, self.index() as u32)).collect()));
        }
        ir.op_mut(self).results = Span::new(start, ir.values.len() - start);
        self.finish_expansion(ir, &segments);
        Ok(replaced)
    }

    /// How many values each of `fields` would hold, if it can.
    fn field_sizes(
        self,
        ir: &Ir,
        fields: &[ValueField],
        layout: Layout,
        counts: &[usize],
        range_of: impl Fn(usize) -> Range<usize>,
    ) -> Result<Vec<u32>> {
        let mut sizes = Vec::new();
        let mut shared_size = None;
        for (index, field) in fields.iter().enumerate() {
            let size: usize = counts[range_of(index)].iter().sum();
            let fits = match (field.arity, layout) {
                (Arity::Single, _) => size == 1,
                (Arity::Optional, _) if size > 1 => false,
                (_, Layout::Even(_)) => *shared_size.get_or_insert(size) == size,
                _ => true,
            };
            if !fits {
                return Err(self.error(ir, message!("can't hold a list of {size} in '{}'", field.name)));
            }
            sizes.push(size as u32);
        }
        Ok(sizes)
    }

    fn finish_expansion(self, ir: &mut Ir, segments: &[u32]) {
        let span = ir.extra(self).segments;
        ir.segments[span].copy_from_slice(segments);
        ir.log(Edit::OpChanged(self));
        ir.touch(self);
    }
}

impl Block {
    /// Takes away all its arguments at once, where erasing them one by one would take quadratic time, and puts back
    /// what `replace` gives for each: a list of new types, or `None` to keep it. Gives the arguments that went, which
    /// are now stand-ins that keep their uses, each with the values that took its place.
    pub(crate) fn expand_arguments(
        self,
        ir: &mut Ir,
        mut replace: impl FnMut(Value) -> Option<Vec<Type>>,
    ) -> Vec<(Value, Vec<Value>)> {
        let mut arguments = Vec::new();
        let mut replaced = Vec::new();
        for old in self.arguments(ir).to_vec() {
            let Some(types) = replace(old) else {
                arguments.push(old);
                continue;
            };
            let location = old.location(ir);
            let new: Vec<Value> = types.into_iter().map(|ty| self.new_argument(ir, ty, location)).collect();
            ir.value_mut(old).source = PENDING;
            arguments.extend(&new);
            replaced.push((old, new));
        }
        self.splice_arguments(ir, 0..self.arguments(ir).len(), &arguments);
        replaced
    }
}

impl Value {
    /// Erases a stand-in that has no use left.
    pub(crate) fn erase_stand_in(self, ir: &mut Ir) {
        assert!(ir.value_data(self).source == PENDING && !self.is_used(ir), "a stand-in is still in use");
        ir.value_mut(self).source = ERASED;
    }
}
