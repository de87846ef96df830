//! Turns what a format has parsed into the parts of an op, deriving the types that were not written.

use super::Bindings;
use super::bindings::ByField;
use super::plan::Plan;
use crate::ir::registry::{Layout, OpInfo};
use crate::ir::{
    Computed, Context, DenseArrayAttr, FieldRef, NamedAttr, OPERAND_SEGMENTS, OpDef, Result, Type, ValueField,
};
use crate::text::{OpParser, UnresolvedOperand};
use crate::{bail, ensure};

impl Bindings {
    #[inline]
    pub(super) fn resolve(&mut self, p: &mut OpParser<'_>, def: &'static OpDef, plan: &Plan) -> Result {
        let info = def.info();
        if let Some(types) = self.all_result_types.take() {
            divide(&types, def.results, info.result_layout, &mut self.result_types);
            self.state.set_flat_results(types);
        } else if let Some(types) = (def.results.len() == 1).then(|| self.result_types.find(0)).flatten() {
            self.state.append_results(types);
        } else {
            for index in 0..def.results.len() {
                if let Some(types) = self.result_types.find(index) {
                    self.state.__results(index, types);
                }
            }
        }
        for &(field, source) in &plan.copied {
            if let (FieldRef::Operand(index), &[ty]) = (field, self.types(source)) {
                self.operand_types.set(index, &[ty]);
            }
        }
        if self.all_operands.is_some() || self.all_operand_types.is_some() {
            self.resolve_in_bulk(p, def)?;
        } else {
            self.resolve_by_field(p, info)?;
        }
        for (index, field) in def.regions.iter().enumerate() {
            match self.regions.get(index) {
                [] => {}
                regions if field.variadic => self.state.__regions(index, regions),
                regions => self.state.__region(index, regions[0]),
            }
        }
        for index in 0..def.successors.len() {
            self.state.__successors(self.successors.get(index));
        }
        Ok(())
    }

    #[inline]
    fn resolve_by_field(&mut self, p: &mut OpParser<'_>, info: &'static OpInfo) -> Result {
        let fields = 0..info.def.operands.len();
        for field in fields.clone() {
            match (self.operands.get(field), self.operand_types.find(field)) {
                (&[operand], Some(&[ty])) => self.state.push_operand(p.resolve(operand, ty)?),
                ([], Some([])) => {}
                _ => self.resolve_field(p, info, field)?,
            }
        }
        if !info.operand_layout.is_plain() {
            self.state.set_operand_lengths(fields.map(|field| self.operands.get(field).len()));
        }
        Ok(())
    }

    #[inline(never)]
    fn resolve_field(&mut self, p: &mut OpParser<'_>, info: &'static OpInfo, field: usize) -> Result {
        let cx = p.context();
        let def = info.def;
        let operands = self.operands.get(field);
        let written = self.operand_types.find(field);
        let derived = match written {
            Some(_) => Computed::Nothing,
            None => info.derive_type(cx, FieldRef::Operand(field), &|field| self.known_type(cx, field)),
        };
        let types = match (&derived, written) {
            (Computed::Each(ty), _) => std::slice::from_ref(ty),
            (Computed::List(types), _) => types,
            (Computed::Nothing, Some(types)) => types,
            (Computed::Nothing, None) if operands.is_empty() => &[],
            (Computed::Nothing, None) => return self.explain_underived(cx, def, &def.operands[field]),
        };
        if !matches!(derived, Computed::Each(_)) {
            p.check_type_count(operands, types.len())?;
        }
        for (&operand, &ty) in operands.iter().zip(types.iter().cycle()) {
            self.state.push_operand(p.resolve(operand, ty)?);
        }
        Ok(())
    }

    /// Where `operands` or `type(operands)` stands for all fields.
    #[inline(never)]
    fn resolve_in_bulk(&mut self, p: &mut OpParser<'_>, def: &'static OpDef) -> Result {
        let fields = 0..def.operands.len();
        match (self.all_operands.take(), self.all_operand_types.take()) {
            (Some(operands), None)
                if divide(&operands, def.operands, def.info().operand_layout, &mut self.operands)
                    || self.divide_by_written_sizes(&operands, p, def) => {}
            (Some(operands), types) => {
                let types = types.unwrap_or_else(|| {
                    fields.flat_map(|field| self.operand_types.get(field)).copied().collect()
                });
                self.state.set_flat_operands(p.resolve_all(&operands, &types)?);
                return Ok(());
            }
            (None, types) => {
                let types = types.unwrap_or_default();
                let count = fields.clone().map(|field| self.operands.get(field).len()).sum::<usize>();
                ensure!(count == types.len(), "has {count} operands, but {} types for them", types.len());
                let mut start = 0;
                for field in fields {
                    let end = start + self.operands.get(field).len();
                    self.operand_types.set(field, &types[start..end]);
                    start = end;
                }
            }
        }
        self.resolve_by_field(p, def.info())
    }

    /// Shares `operands` out among the fields by the segment sizes of the op's dictionary, if it has fitting ones.
    fn divide_by_written_sizes(
        &mut self,
        operands: &[UnresolvedOperand],
        p: &OpParser<'_>,
        def: &OpDef,
    ) -> bool {
        let cx = p.context();
        let is_sizes = |attr: &&NamedAttr| attr.name.text(cx).as_str() == OPERAND_SEGMENTS;
        let written =
            p.written_attrs().iter().find(is_sizes).and_then(|attr| attr.value.get::<DenseArrayAttr>(cx));
        let Some(sizes) =
            written.filter(|sizes| sizes.element == Type::I32 && sizes.len == def.operands.len())
        else {
            return false;
        };
        let mut rest = operands;
        for (field, size) in sizes.integers().enumerate() {
            let Some(own) = usize::try_from(size).ok().and_then(|size| rest.split_off(..size)) else {
                return false;
            };
            self.operands.set(field, own);
        }
        rest.is_empty()
    }

    #[inline]
    fn known_type(&self, cx: &Context, field: FieldRef) -> Option<Type> {
        match field {
            FieldRef::Attr(index) => {
                let default = || cx.default_of(self.state.def()?.info(), index);
                self.state.attr_slot(index).or_else(default)?.ty(cx)
            }
            _ => self.types(field).first().copied(),
        }
    }

    /// The likely cause is a written type that breaks its own constraint.
    #[cold]
    fn explain_underived(&self, cx: &Context, def: &OpDef, underived: &ValueField) -> Result {
        for (kind, fields, written) in
            [("operand", def.operands, &self.operand_types), ("result", def.results, &self.result_types)]
        {
            for (index, field) in fields.iter().enumerate() {
                field.check(cx, kind, written.get(index).iter().copied())?;
            }
        }
        bail!("can't derive the type of operand '{}' from the types that are written", underived.name)
    }
}

/// Shares `items` out among `fields`, if their number alone tells how.
fn divide<T: Copy>(items: &[T], fields: &[ValueField], layout: Layout, into: &mut ByField<T>) -> bool {
    let fits = match layout {
        Layout::Fixed => items.len() == fields.len(),
        Layout::Even(variable) => {
            (items.len() + variable).checked_sub(fields.len()).is_some_and(|spare| spare % variable == 0)
        }
        Layout::Segmented => false,
    };
    if fits {
        (0..fields.len())
            .for_each(|field| into.set(field, &items[layout.range(fields, field, items.len(), &[])]));
    }
    fits
}
