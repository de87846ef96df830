//! The tables of attributes and types.
//!
//! An entry gets its index when it is first named, and waits in a queue until it is encoded. The names, locations and
//! dictionaries of ops are entries too, and are never made attributes for that: writing adds next to nothing to the context.

use std::collections::VecDeque;
use std::hash::Hash;
use std::io::Write;

use rustc_hash::FxHashMap;

use super::Encoder;
use super::bytes::{Pieces, PushNumber};
use super::locations::LocationIndices;
use super::tables::{Dialects, Runs};
use crate::bytecode::Codec;
use crate::bytecode::format::DISTINCT_COMMENT;
use crate::ir::{Attribute, BlobResource, Context, Location, NamedAttr, Nested, StringAttr, Type};

#[derive(Default)]
pub(super) struct Entries<'a> {
    attributes: Table<'a>,
    types: Table<'a>,
    waiting: VecDeque<Entry<'a>>,
    type_indices: FxHashMap<Type, u32>,
    attribute_indices: FxHashMap<Attribute, u32>,
    location_indices: LocationIndices,
    string_indices: FxHashMap<&'a [u8], u32>,
    dictionary_indices: FxHashMap<&'a [NamedAttr], u32>,
    /// In the order of their indices.
    pub resources: Vec<BlobResource>,
    resource_indices: FxHashMap<BlobResource, u64>,
    /// The bytes that end the entry at hand, and are not copied into it.
    pub tail: &'a [u8],
}

#[derive(Default)]
struct Table<'a> {
    /// How many entries have an index.
    len: u32,
    sizes: Runs,
    data: Pieces<'a>,
}

#[derive(Clone, Copy)]
enum Entry<'a> {
    Type(Type),
    Attribute(Attribute),
    Location(Location),
    String(&'a [u8]),
    Dictionary(&'a [NamedAttr]),
}

impl<'a> Table<'a> {
    /// The index of `key`. If it is new, `entry` joins those that are `waiting`.
    #[inline]
    fn index<K: Hash + Eq>(
        &mut self,
        indices: &mut FxHashMap<K, u32>,
        key: K,
        entry: Entry<'a>,
        waiting: &mut VecDeque<Entry<'a>>,
    ) -> u64 {
        u64::from(*indices.entry(key).or_insert_with(|| self.add(entry, waiting)))
    }

    #[inline]
    fn add(&mut self, entry: Entry<'a>, waiting: &mut VecDeque<Entry<'a>>) -> u32 {
        waiting.push_back(entry);
        self.len += 1;
        self.len - 1
    }
}

impl<'a> Entries<'a> {
    #[inline]
    pub fn type_index(&mut self, ty: Type) -> u64 {
        self.types.index(&mut self.type_indices, ty, Entry::Type(ty), &mut self.waiting)
    }

    pub fn attribute_index(&mut self, attr: Attribute, cx: &'a Context) -> u64 {
        if let Some(StringAttr { value, ty: Type::NONE }) = attr.get(cx) {
            return self.string_index(value.as_bytes());
        }
        if let Some(location) = Location::from_attribute(cx, attr) {
            return self.location_index(location);
        }
        self.attributes.index(&mut self.attribute_indices, attr, Entry::Attribute(attr), &mut self.waiting)
    }

    #[inline]
    pub fn location_index(&mut self, location: Location) -> u64 {
        let index = self
            .location_indices
            .get_or_add(location, || self.attributes.add(Entry::Location(location), &mut self.waiting));
        index.into()
    }

    /// That of the attribute that is this string.
    pub fn string_index(&mut self, string: &'a [u8]) -> u64 {
        self.attributes.index(&mut self.string_indices, string, Entry::String(string), &mut self.waiting)
    }

    pub fn dictionary_index(&mut self, entries: &'a [NamedAttr]) -> u64 {
        self.attributes.index(
            &mut self.dictionary_indices,
            entries,
            Entry::Dictionary(entries),
            &mut self.waiting,
        )
    }

    pub fn resource_index(&mut self, resource: BlobResource) -> u64 {
        *self.resource_indices.entry(resource).or_insert_with(|| {
            self.resources.push(resource);
            self.resources.len() as u64 - 1
        })
    }

    /// The section of the sizes, and that of the entries.
    pub fn into_sections(self) -> (Pieces<'a>, Pieces<'a>) {
        let Entries { mut attributes, types, .. } = self;
        let mut sizes = Pieces::default();
        sizes.last.push_number(attributes.len.into());
        sizes.last.push_number(types.len.into());
        sizes.append(attributes.sizes.into_bytes().into());
        sizes.append(types.sizes.into_bytes().into());
        attributes.data.append(types.data);
        (sizes, attributes.data)
    }
}

impl<'a> Encoder<'a> {
    /// Encodes the entries that wait, and those that they name.
    pub(super) fn encode_waiting(&mut self) {
        while let Some(entry) = self.entries.waiting.pop_front() {
            self.bytes.clear();
            let (dialect, is_encoded) = self.encode(entry);
            let tail = std::mem::take(&mut self.entries.tail);
            let table = match entry {
                Entry::Type(_) => &mut self.entries.types,
                _ => &mut self.entries.attributes,
            };
            table.sizes.push(dialect, (self.bytes.len() + tail.len()) as u64, is_encoded);
            table.data.last.extend_from_slice(&self.bytes);
            if !tail.is_empty() {
                table.data.push_borrowed(tail);
            }
        }
    }

    /// Writes `entry`, and gives its dialect and whether it is in that one's encoding.
    #[inline]
    fn encode(&mut self, entry: Entry<'a>) -> (u64, bool) {
        match entry {
            Entry::Location(location) => self.builtin_location(location),
            Entry::String(string) => self.builtin_string(string),
            Entry::Dictionary(entries) => self.builtin_dictionary(entries),
            Entry::Type(ty) => return self.encode_or_print(ty.into()),
            Entry::Attribute(attr) => return self.encode_or_print(attr.into()),
        }
        (Dialects::BUILTIN, true)
    }

    fn encode_or_print(&mut self, value: Nested) -> (u64, bool) {
        let dialect = (value.def(self.cx).dialect)();
        let index = self.dialects.index(dialect.name.as_bytes());
        let codec = dialect.interface::<dyn Codec>().filter(|_| !value.has_body(self.cx));
        let is_encoded = match value {
            Nested::Type(ty) if index == Dialects::BUILTIN => self.builtin_type(ty),
            Nested::Attribute(attr) if index == Dialects::BUILTIN => self.builtin_attribute(attr),
            Nested::Type(ty) => codec.is_some_and(|codec| codec.write_type(ty, self)),
            Nested::Attribute(attr) => codec.is_some_and(|codec| codec.write_attribute(attr, self)),
        };
        if !is_encoded {
            self.print(value);
        }
        (index, is_encoded)
    }

    fn print(&mut self, value: Nested) {
        let cx = self.cx;
        let printed = self.printer.print(value);
        self.bytes = printed.text;
        for resource in printed.resources {
            self.entries.resource_index(resource);
        }
        if !printed.distinct.is_empty() {
            self.bytes.extend_from_slice(DISTINCT_COMMENT.as_bytes());
        }
        for attr in printed.distinct {
            // Writing to a `Vec` can't fail.
            let _ = write!(self.bytes, " {}", self.entries.attribute_index(attr, cx));
        }
        self.bytes.push(0);
        if self.dialects.any_versioned {
            for inner in value.walk(cx) {
                self.dialects.index((inner.def(cx).dialect)().name.as_bytes());
            }
        }
    }
}
