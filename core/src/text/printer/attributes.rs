//! The builtin attributes. The `: type` after one is written in one place, by the rule of [`Elide`].

use super::{MAX_SPELLED_OUT_BYTES, Printer};
use crate::ir::{
    AffineMapAttr, Attribute, DenseResourceAttr, DictionaryAttr, DistinctAttr, FloatAttr, IntegerAttr,
    IntegerSetAttr, Location, NamedAttr, Nested, OpaqueAttr, Signedness, StridedLayoutAttr, SymbolRefAttr,
    Type,
};

/// When the `: type` after an attribute is left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Elide {
    Never,
    /// Where it is the `i64` or `f64` that the literal has anyway.
    Defaults,
    Always,
}

/// Attributes.
impl Printer<'_> {
    /// Writes an attribute.
    pub fn attribute(&mut self, attr: Attribute) {
        self.attribute_eliding(attr, Elide::Never);
    }

    /// Writes an attribute without its `: type`.
    pub fn attribute_without_type(&mut self, attr: Attribute) {
        self.attribute_eliding(attr, Elide::Always);
    }

    /// Writes `{name = value, flag}`.
    pub fn attr_dict(&mut self, entries: impl IntoIterator<Item = NamedAttr>) {
        self.write("{");
        self.list(entries, Self::named_attr);
        self.write("}");
    }

    /// Writes `name = value`, or only the name if the value is `unit`.
    pub fn named_attr(&mut self, NamedAttr { name, value }: NamedAttr) {
        self.keyword_or_string(name.text(self.cx));
        if value != Attribute::UNIT {
            self.write(" = ");
            self.attribute(value);
        }
    }

    pub(super) fn attribute_eliding(&mut self, attr: Attribute, elide: Elide) {
        if let Some(text) = attr.constant_text() {
            self.write(text);
        } else if !self.alias(attr.into(), elide) {
            self.spell_out_attribute(attr, elide);
        }
    }

    pub(super) fn spell_out_attribute(&mut self, attr: Attribute, elide: Elide) {
        let cx = self.cx;
        let mut is_default = false;
        if let Some(IntegerAttr { ty, value }) = attr.get(cx) {
            self.int(value, ty.signedness(cx) != Some(Signedness::Unsigned));
            is_default = *ty == Type::I64;
        } else if let Some(text) = attr.as_text(cx) {
            self.string(text);
        } else if let Some(FloatAttr { ty, value }) = attr.get(cx) {
            is_default = value.write_literal(&mut self.out) && *ty == Type::F64;
        } else if self.leaves_out(attr) {
            return self.write("<<too large to spell out>>");
        } else {
            self.cached(attr.into(), |p| p.compound_attribute(attr));
        }
        if let Some(ty) = attr.ty(cx).filter(|&ty| ty != Type::NONE)
            && (elide == Elide::Never || elide == Elide::Defaults && !is_default)
        {
            self.write(" : ");
            self.ty(ty);
        }
    }

    /// Whether `attr` is a node of a graph that has already made the text of one attribute too long.
    fn leaves_out(&mut self, attr: Attribute) -> bool {
        if !Nested::from(attr).is_shared_node(self.cx) {
            return false;
        }
        let length = self.out.len().saturating_sub(self.outermost_start);
        let is_too_long = self.depth > 0 && length > MAX_SPELLED_OUT_BYTES;
        self.has_shared_nodes = true;
        self.is_cut_short |= is_too_long;
        is_too_long
    }

    fn compound_attribute(&mut self, attr: Attribute) {
        let cx = self.cx;
        if let Some(ty) = attr.as_type(cx) {
            self.ty(ty);
        } else if let Some(array) = attr.get(cx) {
            self.dense_array(array);
        } else if let Some(elements) = attr.as_array(cx) {
            self.write("[");
            self.list(elements, |p, &element| p.attribute_eliding(element, Elide::Defaults));
            self.write("]");
        } else if let Some(DictionaryAttr { entries }) = attr.get(cx) {
            self.attr_dict(entries.iter().copied());
        } else if let Some(SymbolRefAttr { root, nested }) = attr.get(cx) {
            self.symbol_name(root.text(cx));
            for name in nested {
                self.write("::");
                self.symbol_name(name.text(cx));
            }
        } else if !attr.is_builtin(cx) {
            self.dialect_data("#", attr.def(cx), attr);
        } else if let Some(OpaqueAttr { dialect, body, .. }) = attr.get(cx) {
            self.unregistered("#", dialect, body);
        } else if let Some(AffineMapAttr { map }) = attr.get(cx) {
            self.display(format_args!("affine_map<{map}>"));
        } else if let Some(IntegerSetAttr { set }) = attr.get(cx) {
            self.display(format_args!("affine_set<{set}>"));
        } else if let Some(layout) = attr.get(cx) {
            self.strided_layout(layout);
        } else if let Some(&DistinctAttr { value, .. }) = attr.get(cx) {
            self.distinct(attr, value);
        } else if let Some(location) = Location::from_attribute(cx, attr) {
            self.spell_out_location(location);
        } else if let Some(&DenseResourceAttr { resource, .. }) = attr.get(cx) {
            self.use_resource(resource);
            self.write("dense_resource<");
            self.keyword_or_string(resource.name().text(cx));
            self.write(">");
        } else if !self.is_collecting() {
            self.elements(attr);
        }
    }

    fn strided_layout(&mut self, layout: &StridedLayoutAttr) {
        self.write("strided<[");
        self.list(layout.strides.iter().copied(), Self::dimension);
        self.write("]");
        if layout.offset != 0 {
            self.write(", offset: ");
            self.dimension(layout.offset);
        }
        self.write(">");
    }

    fn distinct(&mut self, attr: Attribute, value: Attribute) {
        self.ordered_uses += 1;
        let next = self.distinct_numbers.len() as u64;
        let number = match self.given_distinct_numbers.and_then(|numbers| numbers.get(&attr)) {
            Some(&given) => given,
            None if self.is_collecting() => 0,
            None => *self.distinct_numbers.entry(attr).or_insert(next),
        };
        self.display(format_args!("distinct[{number}]<"));
        if value != Attribute::UNIT {
            self.attribute(value);
        }
        self.write(">");
    }
}
