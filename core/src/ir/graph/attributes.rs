//! An op's attributes: inherent ones by field, discardable ones by name.

use super::pool::Span;
use super::storage::SHARED;
use super::transaction::Edit;
use super::{Ir, Op, OpName};
use crate::ir::registry::{Layout, OpInfo};
use crate::ir::{Arity, Attribute, Context, DialectDef, DictionaryAttr, Name, NamedAttr, OpDef, Result};
use crate::{bail, ensure, message};

pub(crate) const OPERAND_SEGMENTS: &str = "operandSegmentSizes";
pub(crate) const RESULT_SEGMENTS: &str = "resultSegmentSizes";

/// Inherent attributes that several ops have, and that are stored once. That saves a tenth of reading and writing bytecode.
#[derive(Clone, Copy)]
pub(crate) struct SharedInherent(u32);

/// What a name means to a registered op.
#[derive(Clone, Copy)]
pub(crate) enum Inherent {
    Field(usize),
    OperandSegments,
    ResultSegments,
    /// The lengths of the lists in this operand field.
    ListLengths(usize),
}

impl OpDef {
    pub(crate) fn inherent(&self, name: &[u8]) -> Option<Inherent> {
        if let Some(field) = self.attrs.iter().position(|field| field.name.as_bytes() == name) {
            return Some(Inherent::Field(field));
        }
        // MLIR still reads the older spellings.
        let is = |new: &str, old: &str| name == new.as_bytes() || name == old.as_bytes();
        if is(OPERAND_SEGMENTS, "operand_segment_sizes") && self.info().operand_layout == Layout::Segmented {
            return Some(Inherent::OperandSegments);
        }
        if is(RESULT_SEGMENTS, "result_segment_sizes") && self.info().result_layout == Layout::Segmented {
            return Some(Inherent::ResultSegments);
        }
        let mut arities = self.operands.iter().map(|field| field.arity);
        arities
            .position(|arity| matches!(arity, Arity::Nested(own) if own.as_bytes() == name))
            .map(Inherent::ListLengths)
    }
}

impl NamedAttr {
    /// The known dialect whose name, with a dot, starts the key.
    pub fn dialect(self, cx: &Context) -> Option<&'static DialectDef> {
        cx.dialect(self.name.text(cx).split_once('.')?.0)
    }
}

impl OpInfo {
    /// What to store in the attribute field at `index` for `given`.
    #[inline]
    pub(crate) fn admit(
        &self,
        cx: &Context,
        index: usize,
        given: Option<Attribute>,
    ) -> Result<Option<Attribute>> {
        let field = &self.def.attrs[index];
        match (given, field.default) {
            (Some(attr), _) => {
                ensure!(
                    (field.constraint.accepts)(cx, attr),
                    "attribute '{}' must be {}, but got {attr}",
                    field.name,
                    (field.constraint.describe)()
                );
                Ok(given)
            }
            (None, Some(default)) if default.stored => Ok(cx.default_of(self, index)),
            (None, _) if field.optional => Ok(None),
            (None, _) => bail!("requires attribute '{}'", field.name),
        }
    }
}

impl Op {
    #[inline]
    pub(crate) fn inherent_slots(self, ir: &Ir) -> &[Option<Attribute>] {
        &ir.inherent[self.inherent_span(ir)]
    }

    #[inline]
    fn inherent_span(self, ir: &Ir) -> Span {
        let len = self.def(ir).map_or(1, |def| def.attrs.len() as u32);
        Span { start: ir.op_data(self).inherent & !SHARED, len }
    }

    /// Offers its inherent attributes to other ops of its kind.
    pub(crate) fn share_inherent(self, ir: &mut Ir) -> SharedInherent {
        ir.op_mut(self).inherent |= SHARED;
        SharedInherent(ir.op_data(self).inherent)
    }

    /// Gives an op that was just stored without inherent attributes those of another of its kind.
    #[inline]
    pub(crate) fn take_inherent(self, ir: &mut Ir, shared: SharedInherent) {
        ir.op_mut(self).inherent = shared.0;
    }

    /// The inherent attributes that are stored, with their names, in the order of the fields.
    pub fn inherent_attrs(self, ir: &Ir) -> impl Iterator<Item = (&'static str, Attribute)> {
        let fields = self.def(ir).map_or(&[][..], |def| def.attrs);
        fields.iter().zip(self.inherent_slots(ir)).filter_map(|(field, &value)| Some((field.name, value?)))
    }

    /// The attributes that are not its definition's, sorted by name.
    #[inline]
    pub fn discardable_attrs(self, ir: &Ir) -> &[NamedAttr] {
        &ir.discardable[ir.extra(self).discardable]
    }

    /// What an unregistered op has in `<…>`.
    pub fn properties(self, ir: &Ir) -> Option<Attribute> {
        matches!(self.kind(ir), OpName::Unregistered(_)).then(|| self.inherent_slots(ir)[0])?
    }

    /// The stored attribute of that name, inherent or discardable.
    #[inline]
    pub fn attr(self, ir: &Ir, name: &str) -> Option<Attribute> {
        match self.def(ir).and_then(|def| def.attrs.iter().position(|field| field.name == name)) {
            Some(field) => self.inherent_slots(ir)[field],
            None => self.undeclared_attr(ir, name),
        }
    }

    fn undeclared_attr(self, ir: &Ir, name: &str) -> Option<Attribute> {
        let property = self.properties(ir).and_then(|all| all.get::<DictionaryAttr>(ir)?.get(ir, name));
        if property.is_some() {
            return property;
        }
        let position = self.find_discardable(ir, name.as_bytes()).ok()?;
        Some(self.discardable_attrs(ir)[position].value)
    }

    /// Sets the attribute of that name, inherent or discardable.
    ///
    /// # Errors
    /// If the value breaks an inherent attribute's constraint, or the name is that of segment sizes.
    pub fn set_attr(self, ir: &mut Ir, name: impl AsRef<[u8]>, value: Attribute) -> Result {
        self.change_attr(ir, name.as_ref(), Some(value))
    }

    /// Removes the attribute of that name, if it is there. One with a default goes back to that.
    ///
    /// # Errors
    /// If the op requires it.
    pub fn remove_attr(self, ir: &mut Ir, name: impl AsRef<[u8]>) -> Result {
        self.change_attr(ir, name.as_ref(), None)
    }

    /// Sets or removes an attribute field whose constraint is `C`.
    #[doc(hidden)]
    pub fn __set_attr(
        self,
        ir: &mut Ir,
        field: usize,
        make: impl FnOnce(&Context) -> Result<Attribute>,
    ) -> Result {
        let value = make(ir).map_err(|error| self.blame(ir, error))?;
        self.set_attr_field(ir, field, Some(value))
    }

    pub(crate) fn set_attr_field(self, ir: &mut Ir, field: usize, value: Option<Attribute>) -> Result {
        let value = self.registered(ir).admit(ir, field, value).map_err(|error| self.blame(ir, error))?;
        self.store_inherent(ir, field, value);
        Ok(())
    }

    /// Like [`Op::set_attr`], but an attribute among an unregistered op's properties is changed there.
    pub(crate) fn set_attr_where_stored(self, ir: &mut Ir, name: &str, value: Attribute) -> Result {
        let properties = self.properties(ir).and_then(|all| all.get::<DictionaryAttr>(ir));
        let Some(properties) = properties.filter(|all| all.get(ir, name).is_some()) else {
            return self.set_attr(ir, name, value);
        };
        let name = Name::new(ir, name);
        let others = properties.entries.iter().copied().filter(|entry| entry.name != name);
        let properties = Attribute::dictionary(ir, others.chain([NamedAttr { name, value }]))?;
        self.store_inherent(ir, 0, Some(properties));
        Ok(())
    }

    /// Stores what the field at `field` has admitted, or an unregistered op's properties.
    pub(crate) fn store_inherent(self, ir: &mut Ir, field: usize, value: Option<Attribute>) {
        if ir.op_data(self).inherent & SHARED != 0 {
            let slots = self.inherent_slots(ir).to_vec();
            ir.op_mut(self).inherent = ir.inherent.add(&slots).start;
        }
        let span = self.inherent_span(ir);
        if std::mem::replace(&mut ir.inherent[span][field], value) != value {
            ir.log(Edit::OpChanged(self));
        }
        ir.touch(self);
    }

    fn change_attr(self, ir: &mut Ir, name: &[u8], value: Option<Attribute>) -> Result {
        match self.def(ir).and_then(|def| def.inherent(name)) {
            Some(Inherent::Field(field)) => return self.set_attr_field(ir, field, value),
            Some(_) => {
                let name = Name::new(ir, name);
                return Err(
                    self.error(ir, message!("derives '{name}' from its values; change those instead"))
                );
            }
            None => ensure!(!name.is_empty(), "an attribute's name can't be empty"),
        }
        let range = match self.find_discardable(ir, name) {
            Ok(present) => present..present + 1,
            Err(gap) => gap..gap,
        };
        let entry = value.map(|value| NamedAttr { name: Name::new(ir, name), value });
        self.store_discardable(ir, range, entry.as_slice());
        Ok(())
    }

    /// Replaces the discardable attributes in `range` by `entries`, which keep the list sorted.
    pub(super) fn store_discardable(self, ir: &mut Ir, range: std::ops::Range<usize>, entries: &[NamedAttr]) {
        if self.discardable_attrs(ir)[range.clone()] != *entries {
            ir.log(Edit::OpChanged(self));
            let old = ir.extra(self).discardable;
            ir.extra_mut(self).discardable = ir.discardable.splice(self.index(), old, range, entries);
        }
        ir.touch(self);
    }

    fn find_discardable(self, ir: &Ir, name: &[u8]) -> Result<usize, usize> {
        self.discardable_attrs(ir).binary_search_by(|attr| attr.name.text(ir).as_bytes().cmp(name))
    }
}
