//! Result types that were not given.
//!
//! If none was, an op's `infer` gives them all. Otherwise each missing field is derived from its constraint or its
//! relations, in order, so that one result may follow from an earlier one.

use super::OpState;
use super::state::NOT_GIVEN;
use crate::ir::registry::OpInfo;
use crate::ir::{Arity, Computed, Context, FieldRef, Ir, Parts, Result, Type, Value, ValueField};
use crate::{bail, ensure};

impl OpState<'_> {
    /// Runs once the inputs have been checked.
    #[inline]
    pub(super) fn infer_results(&mut self, ir: &Ir, info: &'static OpInfo) -> Result {
        let fields = info.def.results;
        if self.results.sizes.is_empty() {
            if self.results_given || fields.is_empty() {
                return Ok(());
            }
            if let Some(infer) = info.def.infer {
                let parts = self.parts(ir, info);
                parts.check_operand_types(ir)?;
                let types = infer(parts, ir)?;
                self.set_flat_results(types);
                return Ok(());
            }
            // Most ops have one result, which needs no lengths for its fields.
            let known =
                |field| if let FieldRef::Result(_) = field { None } else { self.known_type(ir, info, field) };
            if let [ValueField { arity: Arity::Single, .. }] = fields
                && let Computed::Each(ty) = info.derive_type(ir, FieldRef::Result(0), &known)
            {
                self.append_results(&[ty]);
                return Ok(());
            }
            self.results.sizes.extend(std::iter::repeat_n(NOT_GIVEN, fields.len()));
        }
        for (index, field) in fields.iter().enumerate() {
            if self.results.sizes.get(index) != Some(&NOT_GIVEN) {
                continue;
            }
            let known = |field| self.known_type(ir, info, field);
            match (info.derive_type(ir, FieldRef::Result(index), &known), field.arity) {
                (Computed::List(types), _) => self.__results(index, &types),
                (Computed::Each(ty), Arity::Single) => self.__results(index, &[ty]),
                (Computed::Nothing, Arity::Single) => {
                    self.parts(ir, info).check_operand_types(ir)?;
                    bail!(
                        "needs the type of result '{}', which does not follow from its other fields",
                        field.name
                    );
                }
                _ => self.__results(index, &[]),
            }
        }
        Ok(())
    }

    #[inline]
    fn known_type(&self, ir: &Ir, info: &'static OpInfo, field: FieldRef) -> Option<Type> {
        match field {
            FieldRef::Operand(field) => {
                let operands = &self.operands.items[..];
                operands[info.operand_range(field, operands.len(), &self.segments)]
                    .first()
                    .map(|value| value.ty(ir))
            }
            FieldRef::Result(field) => self.results.items[self.results.range(field)].first().copied(),
            FieldRef::Attr(field) => self.inherent[field].or_else(|| ir.default_of(info, field))?.ty(ir),
        }
    }
}

impl Parts<'_> {
    #[inline]
    pub(crate) fn check_operand_types(self, ir: &Ir) -> Result {
        let mut fields = self.def().operands.iter().enumerate();
        fields.try_for_each(|(index, field)| field.check_types(ir, "operand", self.operands(index)))
    }
}

impl ValueField {
    /// Holds `values` against the field's constraint.
    #[inline]
    pub(crate) fn check_types(&self, ir: &Ir, kind: &str, values: &[Value]) -> Result {
        self.check(ir, kind, values.iter().map(|value| value.ty(ir)))
    }

    #[inline]
    pub(crate) fn check(&self, cx: &Context, kind: &str, types: impl Iterator<Item = Type>) -> Result {
        for (position, ty) in types.enumerate() {
            ensure!(
                (self.constraint.accepts)(cx, ty),
                "{kind} '{}'{} must be {}, but got {ty}",
                self.name,
                if matches!(self.arity, Arity::Single | Arity::Optional) {
                    String::new()
                } else {
                    format!(" #{position}")
                },
                (self.constraint.describe)()
            );
        }
        Ok(())
    }
}
