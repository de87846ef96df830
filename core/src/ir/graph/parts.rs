//! A borrowed view of an op's parts, by field. Each adaptor is a typed wrapper around it.

use std::ops::Range;

use super::{Block, Inherent, Ir, Op, Region, Value};
use crate::ir::registry::OpInfo;
use crate::ir::{Arity, Attribute, Context, OpDef};

/// The operands, attributes, regions and successors of a registered op, which need not exist yet.
///
/// Their shape has been checked, so no access by a field's position fails. There is a `V` for each operand.
pub struct Parts<'a, V = Value> {
    pub(crate) cx: &'a Context,
    pub(crate) info: &'static OpInfo,
    pub(crate) operands: &'a [V],
    /// The stored lengths of operand fields, then of result fields; then for each list of lists, their
    /// number and their lengths.
    pub(crate) segments: &'a [u32],
    pub(crate) attrs: &'a [Option<Attribute>],
    pub(crate) regions: &'a [Region],
    pub(crate) successors: &'a [Block],
}

impl<V> Clone for Parts<'_, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Parts<'_, V> {}

impl<V> std::fmt::Debug for Parts<'_, V> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Parts").field("op", &self.info.def.name).finish_non_exhaustive()
    }
}

impl<'a, V> Parts<'a, V> {
    /// The op's definition.
    pub fn def(self) -> &'static OpDef {
        self.info.def
    }

    /// The same parts with other operands, if their number is the same.
    pub fn with_operands<W>(self, operands: &'a [W]) -> Option<Parts<'a, W>> {
        let Parts { cx, info, segments, attrs, regions, successors, .. } = self;
        (operands.len() == self.operands.len()).then_some(Parts {
            cx,
            info,
            operands,
            segments,
            attrs,
            regions,
            successors,
        })
    }

    /// The values of an operand field.
    #[inline]
    pub fn operands(self, field: usize) -> &'a [V] {
        &self.operands[self.info.operand_range(field, self.operands.len(), self.segments)]
    }

    /// The lists of an operand field that is a list of lists.
    pub fn operand_lists(self, field: usize) -> Lists<'a, V> {
        let lengths = &self.segments[self.info.list_lengths(field, self.segments)];
        Lists { values: self.operands(field), lengths }
    }

    /// What is stored for an attribute field.
    #[inline]
    pub fn attr(self, field: usize) -> Option<Attribute> {
        self.attrs[field]
    }

    /// What is stored for an attribute field, or else its default.
    #[inline]
    pub fn attr_or_default(self, field: usize) -> Option<Attribute> {
        self.attrs[field].or_else(|| self.cx.default_of(self.info, field))
    }

    /// The value of an attribute field whose constraint has this `read`.
    #[doc(hidden)]
    #[inline]
    pub fn __optional<T>(
        self,
        field: usize,
        read: impl FnOnce(&'a Context, Attribute) -> Option<T>,
    ) -> Option<T> {
        read(self.cx, self.attr_or_default(field)?)
    }

    /// The value of an attribute field that is required or has a default.
    #[doc(hidden)]
    #[inline]
    pub fn __required<T>(self, field: usize, read: impl FnOnce(&'a Context, Attribute) -> Option<T>) -> T {
        self.__optional(field, read).expect("an op's attributes passed their constraints when they were set")
    }

    /// The regions of a region field.
    #[inline]
    pub fn regions(self, field: usize) -> &'a [Region] {
        single_or_rest(self.regions, field, self.info.def.regions[field].variadic)
    }

    /// The blocks of a successor field.
    #[inline]
    pub fn successors(self, field: usize) -> &'a [Block] {
        single_or_rest(self.successors, field, self.info.def.successors[field].variadic)
    }
}

/// Only the last region field and the last successor field can be variadic.
#[inline]
pub(super) fn single_or_rest<T>(all: &[T], field: usize, variadic: bool) -> &[T] {
    if variadic { &all[field..] } else { std::slice::from_ref(&all[field]) }
}

/// The lists of an operand field that is a list of lists.
#[derive(Debug)]
pub struct Lists<'a, V = Value> {
    values: &'a [V],
    lengths: &'a [u32],
}

impl<V> Clone for Lists<'_, V> {
    fn clone(&self) -> Self {
        Lists { values: self.values, lengths: self.lengths }
    }
}

impl<'a, V> Iterator for Lists<'a, V> {
    type Item = &'a [V];

    fn next(&mut self) -> Option<&'a [V]> {
        self.values.split_off(..*self.lengths.split_off_first()? as usize)
    }

    fn nth(&mut self, skipped: usize) -> Option<&'a [V]> {
        let lengths = self.lengths.split_off(..skipped.min(self.lengths.len()))?;
        self.values.split_off(..lengths.iter().sum::<u32>() as usize)?;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.lengths.len(), Some(self.lengths.len()))
    }
}

impl<V> ExactSizeIterator for Lists<'_, V> {}

impl OpInfo {
    #[inline]
    pub(crate) fn operand_range(&self, field: usize, total: usize, segments: &[u32]) -> Range<usize> {
        self.operand_layout.range(self.def.operands, field, total, segments)
    }

    #[inline]
    pub(crate) fn result_range(&self, field: usize, total: usize, segments: &[u32]) -> Range<usize> {
        let sizes = &segments[self.operand_layout.stored(self.def.operands)..];
        self.result_layout.range(self.def.results, field, total, sizes)
    }

    /// The lengths among an op's `segments` that `kind` stands for. A field has none.
    pub(crate) fn lengths<'s>(&self, kind: Inherent, segments: &'s [u32]) -> &'s [u32] {
        let operands = self.operand_layout.stored(self.def.operands);
        match kind {
            Inherent::Field(_) => &[],
            Inherent::OperandSegments => &segments[..operands],
            Inherent::ResultSegments => &segments[operands..][..self.def.results.len()],
            Inherent::ListLengths(field) => &segments[self.list_lengths(field, segments)],
        }
    }

    /// Where in `segments` the lengths of the lists of an operand field lie. Their number precedes them.
    pub(crate) fn list_lengths(&self, field: usize, segments: &[u32]) -> Range<usize> {
        let mut at =
            self.operand_layout.stored(self.def.operands) + self.result_layout.stored(self.def.results);
        for _ in self.def.operands[..field].iter().filter(|field| matches!(field.arity, Arity::Nested(_))) {
            at += 1 + segments[at] as usize;
        }
        at + 1..at + 1 + segments[at] as usize
    }
}

impl Op {
    /// Its parts by field.
    ///
    /// # Panics
    /// If it is unregistered, and so has no fields.
    #[inline]
    #[track_caller]
    pub fn parts(self, ir: &Ir) -> Parts<'_> {
        let extra = ir.extra(self);
        Parts {
            cx: ir,
            info: self.registered(ir),
            operands: self.operands(ir),
            segments: &ir.segments[extra.segments],
            attrs: self.inherent_slots(ir),
            regions: &ir.region_lists[extra.regions],
            successors: ir.successors.targets(extra.successors),
        }
    }

    /// Parts that hold only its attributes, for their accessors. They have no need to gather the others.
    #[doc(hidden)]
    #[inline]
    pub fn __attr_parts(self, ir: &Ir) -> Parts<'_> {
        let attrs = self.inherent_slots(ir);
        Parts {
            cx: ir,
            info: self.registered(ir),
            operands: &[],
            segments: &[],
            attrs,
            regions: &[],
            successors: &[],
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn registered(self, ir: &Ir) -> &'static OpInfo {
        self.info(ir).expect("an unregistered op has no fields")
    }

    #[inline]
    pub(crate) fn segments(self, ir: &Ir) -> &[u32] {
        &ir.segments[ir.extra(self).segments]
    }
}
