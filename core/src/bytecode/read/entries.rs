//! The table of attributes and types, whose entries are decoded when they are first needed.
//!
//! An entry refers to others as a text refers to aliases, so a small file can stand for one that is very deep or very
//! large. Each entry therefore has a [`Cost`], which counts against the limits wherever it is used.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Decoder;
use super::ahead::TextsAhead;
use super::cursor::{Cursor, check_index};
use super::decoder::past_limit;
use super::tables::StoredDialect;
use crate::bytecode::Codec;
use crate::bytecode::format::{DISTINCT_COMMENT, attribute_code};
use crate::ir::{
    Attribute, Builtin, Context, Diagnostic, Dialect, FloatAttr, IntegerAttr, Location, Name, Nested, Result,
    StringAttr, Type, TypeAttr,
};
use crate::support::stack::deeper;
use crate::text::{FileNames, Fragment};
use crate::{bail, ensure, error, message};

/// About how long the name of an alias is.
const ALIAS_BYTES: usize = 8;
const UNREAD: u32 = u32::MAX;
const BEING_READ: u32 = u32::MAX - 1;

#[derive(Default)]
pub(super) struct Entries<'a> {
    /// The attributes, then the types, then one that only marks the end.
    stored: Vec<Stored>,
    pub attribute_count: usize,
    type_count: usize,
    decoded: Vec<(Decoded, Cost)>,
    /// The strings that have been used as names.
    names: FxHashMap<u64, Name>,
    /// The entry that the last point in a file had as its file, and that name with its length.
    last_file: Option<(u64, Name, usize)>,
    /// By the index of their entries.
    distinct: FxHashMap<u64, Attribute>,
    pub file_names: FileNames<'a>,
    texts_ahead: Option<Arc<TextsAhead<'a>>>,
    /// How many entries are being read.
    depth: usize,
    /// That of all which the entry or the op that is being read has held so far.
    pub cost: Cost,
    /// That of the dialect whose entry is being read.
    pub dialect_version: u64,
}

#[derive(Clone, Copy)]
struct Stored {
    /// Where in the file it starts. It ends where the next one starts.
    start: usize,
    /// Twice the index of its dialect, plus one if it is in that dialect's encoding and not text.
    owner: u32,
    /// Its index in `decoded`, or `UNREAD` or `BEING_READ`.
    state: u32,
}

/// What an entry holds. A location is kept apart, since most are never needed as attributes.
#[derive(Clone, Copy)]
pub(super) enum Decoded {
    Type(Type),
    Attribute(Attribute),
    Location(Location),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// How deep it nests.
    height: usize,
    /// About how many bytes it takes with everything in it spelled out.
    spelled_out: usize,
    /// The same where it is used in a printed file, which spells out an alias only once.
    pub printed: usize,
}

impl Cost {
    #[inline]
    pub fn add_bytes(&mut self, bytes: usize) {
        self.spelled_out = self.spelled_out.saturating_add(bytes);
        self.printed = self.printed.saturating_add(bytes);
    }
}

impl<'a> Decoder<'a> {
    /// The attributes that are stored as text, if they are enough for a second thread.
    pub(super) fn start_texts_ahead(&mut self) -> Option<Arc<TextsAhead<'a>>> {
        let file = self.file;
        let indices = (0..self.entries.attribute_count).filter(|&index| !self.owner(index).1);
        let texts = indices.map(|index| (index, &file[self.range(index)])).collect();
        self.entries.texts_ahead = TextsAhead::new(self.cx, self.options, texts).map(Arc::new);
        self.entries.texts_ahead.clone()
    }

    /// Reads the size and the dialect of each of the entries, which lie in `data` one after the other.
    pub(super) fn read_entry_sizes(&mut self, mut data: Cursor<'_>) -> Result {
        self.entries.attribute_count = self.cursor.count()?;
        self.entries.type_count = self.cursor.count()?;
        let total = self.entries.attribute_count + self.entries.type_count;
        let mut stored = Vec::with_capacity(total + 1);
        while !self.cursor.rest().is_empty() {
            let dialect = self.dialect_index()? as u32;
            for _ in 0..self.cursor.count()? {
                let (size, is_encoded) = self.cursor.flagged()?;
                stored.push(Stored {
                    start: data.offset(),
                    owner: dialect << 1 | u32::from(is_encoded),
                    state: UNREAD,
                });
                data.bytes(size)?;
            }
        }
        let found = stored.len();
        ensure!(found == total, "expected the sizes of {total} attributes and types, found {found}");
        stored.push(Stored { start: data.offset(), owner: 0, state: UNREAD });
        self.entries.stored = stored;
        Ok(())
    }

    #[inline]
    pub(super) fn type_at(&mut self, index: u64) -> Result<Type> {
        let index = check_index(index, self.entries.type_count, "type")?;
        match self.entry(self.entries.attribute_count + index)? {
            Decoded::Type(ty) => Ok(ty),
            _ => bail!("expected a type, found an attribute"),
        }
    }

    pub(super) fn attribute_at(&mut self, index: u64) -> Result<Attribute> {
        match self.entry(check_index(index, self.entries.attribute_count, "attribute")?)? {
            Decoded::Attribute(attr) => Ok(attr),
            Decoded::Location(location) => Ok(location.to_attribute(self.cx)),
            Decoded::Type(_) => bail!("expected an attribute, found a type"),
        }
    }

    /// Reads an attribute that must be a string.
    pub(super) fn name(&mut self) -> Result<Name> {
        let index = self.unsigned()?;
        self.name_at(index)
    }

    fn name_at(&mut self, index: u64) -> Result<Name> {
        let attr = self.attribute_at(index)?;
        let Some(text) = attr.as_text(self.cx) else { bail!("expected a string, found {attr}") };
        Ok(*self.entries.names.entry(index).or_insert_with(|| Name::new(self.cx, text)))
    }

    /// Reads an attribute that must be a location.
    pub(super) fn location(&mut self) -> Result<Location> {
        let index = check_index(self.unsigned()?, self.entries.attribute_count, "attribute")?;
        if let Some(point) = self.point_in_last_file(index) {
            return Ok(point);
        }
        match self.entry(index)? {
            Decoded::Location(location) => Ok(location),
            Decoded::Attribute(attr) => Location::from_attribute(self.cx, attr)
                .ok_or_else(|| error!("expected a location, found {attr}")),
            Decoded::Type(ty) => bail!("expected a location, found {ty}"),
        }
    }

    /// Nearly every op has a point in a file to itself, so those are decoded without being kept.
    #[inline]
    fn point_in_last_file(&mut self, index: usize) -> Option<Location> {
        let (file_index, file, length) = self.entries.last_file?;
        let (dialect, is_encoded) = self.owner(index);
        let mut entry = Cursor::new(self.file, self.range(index));
        if !is_encoded || !is_builtin(dialect) || entry.number().ok()? != attribute_code::FILE_POINT {
            return None;
        }
        if entry.number().ok()? != file_index {
            return None;
        }
        let line = entry.number().ok()?.try_into().ok()?;
        let column = entry.number().ok()?.try_into().ok()?;
        self.entries.cost.add_bytes(length);
        entry.rest().is_empty().then(|| Location::file(self.cx, file, line, column))
    }

    /// Reads the name of the file of a location.
    pub(super) fn file_name(&mut self) -> Result<Name> {
        let index = self.unsigned()?;
        let name = self.name_at(index)?;
        self.entries.last_file = Some((index, name, name.text(self.cx).len()));
        Ok(name)
    }

    /// The distinct attribute of the entry `index`, which a text entry may have made already.
    pub(super) fn distinct(&mut self, index: usize, value: Attribute) -> Attribute {
        *self.entries.distinct.entry(index as u64).or_insert_with(|| Attribute::distinct(self.cx, value))
    }

    #[inline]
    fn range(&self, index: usize) -> std::ops::Range<usize> {
        self.entries.stored[index].start..self.entries.stored[index + 1].start
    }

    #[inline]
    fn owner(&self, index: usize) -> (&StoredDialect<'_>, bool) {
        let owner = self.entries.stored[index].owner;
        (&self.tables.dialects[owner as usize >> 1], owner & 1 == 1)
    }

    /// The entry `index`, whose cost is added to that of what is being read.
    #[inline]
    fn entry(&mut self, index: usize) -> Result<Decoded> {
        let (value, cost) = match self.entries.decoded.get(self.entries.stored[index].state as usize) {
            Some(&decoded) => decoded,
            None => self.decode(index)?,
        };
        let outer = &mut self.entries.cost;
        outer.height = outer.height.max(cost.height + 1);
        outer.printed = outer.printed.saturating_add(cost.printed);
        outer.spelled_out = outer.spelled_out.saturating_add(cost.spelled_out);
        if outer.spelled_out > self.max_expansion {
            return Err(self.too_large());
        }
        Ok(value)
    }

    #[inline(never)]
    fn decode(&mut self, index: usize) -> Result<(Decoded, Cost)> {
        let state = std::mem::replace(&mut self.entries.stored[index].state, BEING_READ);
        ensure!(state == UNREAD, "an attribute or a type holds itself");
        // The dictionary of an op is a level that the text doesn't count.
        let max_height = self.limits().nesting.saturating_add(1);
        // Nor does it count one for what only wraps a type, which every second level may be.
        if self.entries.depth / 2 > max_height {
            return Err(self.too_deep());
        }
        let range = self.range(index);
        let own_cost = Cost { height: 0, spelled_out: range.len(), printed: range.len() };
        let outer_cost = std::mem::replace(&mut self.entries.cost, own_cost);
        let version = self.owner(index).0.version;
        let outer_version = std::mem::replace(&mut self.entries.dialect_version, version);
        self.entries.depth += 1;
        let entry = Cursor::new(self.file, range);
        let value = deeper(self.entries.depth, || self.within(entry, |input| input.read_entry(index)))?;
        self.entries.depth -= 1;
        self.entries.dialect_version = outer_version;
        let mut cost = std::mem::replace(&mut self.entries.cost, outer_cost);

        if only_wraps_type(value, self.cx) {
            cost.height = cost.height.saturating_sub(1);
        }
        if cost.height > max_height {
            return Err(self.too_deep());
        }
        if has_alias(value, self.cx) {
            self.expand(std::mem::replace(&mut cost.printed, ALIAS_BYTES))?;
        }
        // As in a text, it is for the printer to bound these where it must spell them out.
        if matches!(value, Decoded::Attribute(attr) if Nested::from(attr).is_shared_node(self.cx)) {
            cost.spelled_out = ALIAS_BYTES;
        }
        self.entries.stored[index].state = self.entries.decoded.len() as u32;
        self.entries.decoded.push((value, cost));
        Ok((value, cost))
    }

    #[cold]
    fn too_deep(&self) -> Diagnostic {
        let max = self.limits().nesting;
        past_limit(message!("types, attributes and locations nest more than {max} deep"), "nesting")
    }

    fn read_entry(&mut self, index: usize) -> Result<Decoded> {
        let is_type = index >= self.entries.attribute_count;
        let (dialect, is_encoded) = self.owner(index);
        if !is_encoded {
            return self.read_text(index, is_type);
        }
        if is_builtin(dialect) {
            return if is_type {
                self.builtin_type().map(Decoded::Type)
            } else {
                self.builtin_attribute(index)
            };
        }
        match dialect.def.and_then(|def| def.interface::<dyn Codec>()) {
            Some(codec) if is_type => codec.read_type(self).map(Decoded::Type),
            Some(codec) => codec.read_attribute(self).map(Decoded::Attribute),
            None => Err(lacks_codec(dialect, is_type)),
        }
    }

    fn read_text(&mut self, index: usize, is_type: bool) -> Result<Decoded> {
        let Entries { texts_ahead, file_names, .. } = &mut self.entries;
        let fragment = match texts_ahead.as_ref().and_then(|texts| texts.get(index, file_names)) {
            Some(fragment) => fragment,
            None => self.parse_text(is_type)?,
        };
        self.entries.cost.height = fragment.depth;
        self.hold(fragment.expansion)?;
        self.cursor.bytes(self.cursor.rest().len() as u64)?;
        Ok(match fragment.value {
            Nested::Type(ty) => Decoded::Type(ty),
            Nested::Attribute(attr) => Decoded::Attribute(attr),
        })
    }

    fn parse_text(&mut self, is_type: bool) -> Result<Fragment> {
        let Some(Ok(text)) = self.cursor.rest().strip_suffix(&[0]).map(str::from_utf8) else {
            bail!("expected the text of a type or an attribute, in UTF-8 and with a null byte at its end");
        };
        let indices = distinct_indices(text);
        let names = &mut self.entries.file_names;
        names.distinct.clear();
        for (number, index) in (0..).zip(&indices) {
            names.distinct.extend(self.entries.distinct.get(index).map(|&known| (number, known)));
        }
        let fragment = Fragment::parse(self.cx, text, is_type, self.options, names)?;
        for (number, &index) in (0..).zip(&indices) {
            self.entries.distinct.extend(names.distinct.get(&number).map(|&attr| (index, attr)));
        }
        Ok(fragment)
    }
}

#[inline]
pub(super) fn is_builtin(dialect: &StoredDialect<'_>) -> bool {
    dialect.def.is_some_and(|def| std::ptr::eq(def, Builtin::def()))
}

fn only_wraps_type(value: Decoded, cx: &Context) -> bool {
    let Decoded::Attribute(attr) = value else { return false };
    attr.is::<TypeAttr>(cx)
        || attr.is::<IntegerAttr>(cx)
        || attr.is::<FloatAttr>(cx)
        || attr.is::<StringAttr>(cx)
}

fn has_alias(value: Decoded, cx: &Context) -> bool {
    match value {
        Decoded::Type(ty) => Nested::Type(ty).alias(cx).is_some(),
        Decoded::Attribute(attr) => Nested::Attribute(attr).alias(cx).is_some(),
        Decoded::Location(_) => true,
    }
}

/// What the comment at the end of `text` says, if it has one.
fn distinct_indices(text: &str) -> Vec<u64> {
    let before_numbers = text.trim_end_matches(|last: char| last.is_ascii_digit() || last == ' ');
    if !before_numbers.ends_with(DISTINCT_COMMENT) {
        return Vec::new();
    }
    text[before_numbers.len()..].split_ascii_whitespace().map_while(|index| index.parse().ok()).collect()
}

#[cold]
fn lacks_codec(dialect: &StoredDialect<'_>, is_type: bool) -> Diagnostic {
    let what = if is_type { "a type" } else { "an attribute" };
    let name = dialect.name.escape_ascii();
    let lack = if dialect.def.is_some() { "has no `Codec` here" } else { "is unknown" };
    error!("{what} is in an encoding of the dialect '{name}', which {lack}")
        .note("have `mlir-opt --mlir-print-op-generic` turn the file into text; version 4 has such encodings too")
        .note("or link the dialect with a `Codec`; `odessa-import` declares a dialect from its .td files")
}
