//! The encodings of the builtin attributes and of locations.

use super::Encoder;
use super::bytes::PushNumber;
use crate::bytecode::format::attribute_code as code;
use crate::ir::{
    Attribute, DenseArrayAttr, DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, DictionaryAttr,
    DistinctAttr, FileRange, FloatAttr, IntegerAttr, Location, LocationKind, Name, NamedAttr,
    SparseElementsAttr, StringAttr, SymbolRefAttr,
};

impl<'a> Encoder<'a> {
    /// Writes `attr`, which is neither a location nor a string without a type, and tells whether it has an encoding.
    pub(super) fn builtin_attribute(&mut self, attr: Attribute) -> bool {
        let cx = self.cx;
        if let Some(IntegerAttr { ty, value }) = attr.get(cx) {
            self.unsigned(code::INTEGER);
            self.ty(*ty);
            self.int(value);
        } else if let Some(&FloatAttr { ty, value }) = attr.get(cx) {
            self.unsigned(code::FLOAT);
            self.ty(ty);
            self.float(value);
        } else if let Some(StringAttr { value, ty }) = attr.get(cx) {
            self.unsigned(code::TYPED_STRING);
            self.string(value);
            self.ty(*ty);
        } else if let Some(SymbolRefAttr { root, nested }) = attr.get(cx) {
            self.unsigned(if nested.is_empty() { code::SYMBOL } else { code::NESTED_SYMBOL });
            self.name(*root);
            if !nested.is_empty() {
                self.list(nested, |out, name| out.attribute(Attribute::symbol_ref(cx, name.text(cx))));
            }
        } else if let Some(ty) = attr.as_type(cx) {
            self.unsigned(code::TYPE);
            self.ty(ty);
        } else if attr == Attribute::UNIT {
            self.unsigned(code::UNIT);
        } else if let Some(elements) = attr.as_array(cx) {
            self.unsigned(code::ARRAY);
            self.list(elements.iter().copied(), Self::attribute);
        } else if let Some(DictionaryAttr { entries }) = attr.get(cx) {
            self.builtin_dictionary(entries);
        } else if let Some(&DistinctAttr { value, .. }) = attr.get(cx) {
            self.unsigned(code::DISTINCT);
            self.attribute(value);
        } else {
            return self.elements(attr);
        }
        true
    }

    fn elements(&mut self, attr: Attribute) -> bool {
        let cx = self.cx;
        if let Some(DenseArrayAttr { element, len, data }) = attr.get(cx) {
            self.unsigned(code::DENSE_ARRAY);
            self.ty(*element);
            self.bytes.push_count(*len);
            self.last_blob(data);
        } else if let Some(dense) = attr.get::<DenseElementsAttr>(cx) {
            self.unsigned(code::DENSE_ELEMENTS);
            self.ty(dense.ty);
            if dense.layout(cx).is_ok_and(|(layout, _)| layout.is_packed()) {
                self.blob(&dense.packed_bits());
            } else {
                self.last_blob(&dense.data);
            }
        } else if let Some(DenseStringsAttr { ty, values }) = attr.get(cx) {
            self.unsigned(code::DENSE_STRINGS);
            self.ty(*ty);
            self.unsigned((values.len() == 1).into());
            values.iter().for_each(|value| self.string(value));
        } else if let Some(&SparseElementsAttr { ty, indices, values }) = attr.get(cx) {
            self.unsigned(code::SPARSE);
            self.ty(ty);
            self.attribute(indices);
            self.attribute(values);
        } else if let Some(&DenseResourceAttr { ty, resource }) = attr.get(cx) {
            self.unsigned(code::DENSE_RESOURCE);
            self.ty(ty);
            let index = self.entries.resource_index(resource);
            self.unsigned(index);
        } else {
            return false;
        }
        true
    }

    /// Writes a blob that ends its entry, and so need not be copied.
    fn last_blob(&mut self, bytes: &'a [u8]) {
        self.bytes.push_count(bytes.len());
        self.entries.tail = bytes;
    }

    pub(super) fn builtin_string(&mut self, string: &[u8]) {
        self.unsigned(code::STRING);
        self.string(string);
    }

    pub(super) fn builtin_dictionary(&mut self, entries: &[NamedAttr]) {
        self.unsigned(code::DICTIONARY);
        self.list(entries, |out, entry| {
            out.name(entry.name);
            out.attribute(entry.value);
            // An upgrade may have to rename the key.
            if out.dialects.any_versioned
                && let Some(dialect) = entry.dialect(out.cx)
            {
                out.dialects.index(dialect.name.as_bytes());
            }
        });
    }

    pub(super) fn builtin_location(&mut self, location: Location) {
        match &*location.kind(self.cx) {
            LocationKind::Unknown => self.unsigned(code::UNKNOWN_LOCATION),
            LocationKind::File(range) => self.file_range(range),
            &LocationKind::Named { name, child } => {
                self.unsigned(code::NAMED_LOCATION);
                self.name(name);
                self.location(child);
            }
            &LocationKind::CallSite { callee, caller } => {
                self.unsigned(code::CALL_SITE);
                self.location(callee);
                self.location(caller);
            }
            LocationKind::Fused { locations, metadata } => {
                self.unsigned(if metadata.is_some() { code::FUSED_WITH_METADATA } else { code::FUSED });
                self.list(locations.iter().copied(), Self::location);
                metadata.iter().for_each(|&metadata| self.attribute(metadata));
            }
        }
    }

    fn file_range(&mut self, &FileRange { file, line, column, end_line, end_column }: &FileRange) {
        let is_point = (line, column) == (end_line, end_column);
        self.unsigned(if is_point { code::FILE_POINT } else { code::FILE_RANGE });
        let file_index = match self.last_file {
            Some((last, index)) if last == file => index,
            _ => self.entries.string_index(file.text(self.cx).as_bytes()),
        };
        self.last_file = Some((file, file_index));
        self.unsigned(file_index);
        if is_point {
            self.unsigned(line.into());
            self.unsigned(column.into());
        } else if line == end_line {
            self.list([line, column, end_column].map(u64::from), Self::unsigned);
        } else {
            self.list([line, column, end_line, end_column].map(u64::from), Self::unsigned);
        }
    }

    fn location(&mut self, location: Location) {
        let index = self.entries.location_index(location);
        self.unsigned(index);
    }

    fn name(&mut self, name: Name) {
        let index = self.entries.string_index(name.text(self.cx).as_bytes());
        self.unsigned(index);
    }
}
