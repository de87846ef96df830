//! An op's attribute dictionaries.

use super::OpPrinter;
use crate::ir::{Attribute, Inherent, NamedAttr};
use crate::text::op::properties::{Property, properties};

impl OpPrinter<'_> {
    /// Writes ` {…}` with the op's attributes but for the `elided` ones and segment sizes, if any are left.
    pub fn op_attrs(&mut self, elided: &[&str]) {
        self.attrs_except(" {", elided);
    }

    /// Like [`op_attrs`](Self::op_attrs), as ` attributes {…}`.
    pub fn op_attrs_with_keyword(&mut self, elided: &[&str]) {
        self.attrs_except(" attributes {", elided);
    }

    fn attrs_except(&mut self, open: &str, elided: &[&str]) {
        let op = self.op;
        let ir = self.ir;
        let inherent = op.info(ir).map_or(&[][..], properties).iter().copied();
        let inherent = inherent.filter(|(name, kind)| {
            matches!(*kind, Inherent::Field(field) if op.inherent_slots(ir)[field].is_some())
                && !elided.contains(name)
        });
        let discardable = op.discardable_attrs(ir).iter().copied();
        self.entries(
            open,
            inherent,
            discardable.filter(|attr| !elided.contains(&attr.name.text(ir).as_str())),
            "}",
        );
    }

    /// Writes those of `inherent` that the op has, and `discardable`, merged by name. Writes nothing for none.
    #[inline]
    pub(in crate::text::op) fn entries(
        &mut self,
        open: &str,
        inherent: impl Iterator<Item = Property>,
        discardable: impl Iterator<Item = NamedAttr>,
        close: &str,
    ) {
        let op = self.op;
        let ir = self.ir;
        let is_set = |(_, kind): &Property| !matches!(*kind, Inherent::Field(field) if op.inherent_slots(ir)[field].is_none());
        let mut inherent = inherent.filter(is_set).peekable();
        let mut discardable = discardable.peekable();
        let mut separator = open;
        while inherent.peek().is_some() || discardable.peek().is_some() {
            self.write(std::mem::replace(&mut separator, ", "));
            let bound = discardable.peek().map(|attr| attr.name.text(ir).as_bytes());
            match inherent.next_if(|(name, _)| bound.is_none_or(|bound| name.as_bytes() < bound)) {
                Some(property) => self.property(property),
                None => {
                    if let Some(attr) = discardable.next() {
                        self.named_attr(attr);
                    }
                }
            }
        }
        if separator == ", " {
            self.write(close);
        }
    }

    fn property(&mut self, (name, kind): Property) {
        let Some(info) = self.op.info(self.ir) else { return };
        self.keyword_or_string(name);
        if let Inherent::Field(field) = kind {
            if let Some(value) =
                self.op.inherent_slots(self.ir)[field].filter(|&value| value != Attribute::UNIT)
            {
                self.write(" = ");
                self.attribute(value);
            }
            return;
        }
        let lengths = info.lengths(kind, self.op.segments(self.ir));
        self.write(if lengths.is_empty() { " = array<i32" } else { " = array<i32: " });
        self.list(lengths, |p, &length| p.unsigned(length.into()));
        self.write(">");
    }
}
