//! The properties of ops, and the layouts that a file of Odessa's has for them.

use std::sync::Arc;

use super::Decoder;
use super::cursor::{Cursor, check_index};
use super::tables::StoredName;
use crate::bytecode::format::LAYOUTS_PREFIX;
use crate::bytecode::layout::{Field, Storage, layout_of, tag};
use crate::ir::{Attribute, Diagnostic, Name, NamedAttr, OpDef, Result, Type};
use crate::{bail, ensure, error};

/// How deep the lists of one property may nest. That is the depth of a Rust type, so it is small.
const MAX_STORAGE_DEPTH: usize = 64;
/// The most bits that the index of a segment may have where segments are left out.
const MAX_INDEX_BITS: u64 = 8;

/// What a file has as the properties of an op.
pub(super) enum Properties {
    /// Those of an op that the writer knew.
    Fields(Vec<NamedAttr>),
    /// Those of one that it didn't.
    Whole(Attribute),
}

impl<'a> Decoder<'a> {
    pub(super) fn read_layouts(&mut self) -> Result {
        let first = self.tables.strings.first().and_then(|first| first.strip_prefix(LAYOUTS_PREFIX));
        let Some(layouts) = first else { return Ok(()) };
        let start = layouts.as_ptr().addr() - self.file.as_ptr().addr();
        let outside =
            std::mem::replace(&mut self.cursor, Cursor::new(self.file, start..start + layouts.len()));
        for _ in 0..self.cursor.count()? {
            let op = check_index(self.unsigned()?, self.tables.op_names.len(), "name of an op")?;
            let fields =
                self.list(|input| Ok(Field { name: input.string()?, storage: input.storage(0)? }))?;
            self.tables.op_names[op].layout = Some(fields.into());
        }
        // Whatever follows is for later releases.
        self.cursor = outside;
        Ok(())
    }

    fn storage(&mut self, depth: usize) -> Result<Storage> {
        ensure!(depth < MAX_STORAGE_DEPTH, "the lists of a property nest more than {MAX_STORAGE_DEPTH} deep");
        Ok(match self.cursor.byte()? {
            tag::ATTRIBUTE => Storage::Attribute,
            tag::OPTIONAL_ATTRIBUTE => Storage::OptionalAttribute,
            tag::SEGMENTS => Storage::Segments(self.unsigned()?.try_into().unwrap_or(usize::MAX)),
            tag::INTEGER => {
                let (width, is_signed) = self.cursor.flagged()?;
                Storage::Integer { width: width.try_into().unwrap_or(u32::MAX), is_signed }
            }
            tag::BOOL => Storage::Bool,
            tag::STRING => Storage::String,
            tag::LIST => Storage::List(self.storage(depth + 1)?.into()),
            tag::SHORT_LIST => Storage::ShortList(self.storage(depth + 1)?.into()),
            tag::OPTIONAL => Storage::Optional(self.storage(depth + 1)?.into()),
            other => bail!("no property is stored in the way {other}"),
        })
    }

    /// The properties at `index`, for an op with the name at `name`, whose definition here is `def`.
    pub(super) fn properties(
        &mut self,
        index: usize,
        name: usize,
        def: Option<&'static OpDef>,
    ) -> Result<Properties> {
        let part = self.tables.properties[index];
        self.hold(part.rest().len())?;
        let stored = &mut self.tables.op_names[name];
        if !stored.was_registered {
            return self.within(part, Self::attribute).map(Properties::Whole);
        }
        let layout = match (&stored.layout, def) {
            (Some(layout), _) => Arc::clone(layout),
            (None, Some(def)) if !stored.dialect.is_outdated => {
                Arc::clone(stored.layout.insert(layout_of(def, self.version).into()))
            }
            (None, _) => return Err(nameless(stored)),
        };
        self.within(part, |input| {
            let mut fields = Vec::new();
            for field in &*layout {
                if let Some(value) = input.property(&field.storage)? {
                    input.hold(field.name.len())?;
                    fields.push(NamedAttr { name: Name::new(input.cx, field.name), value });
                }
            }
            Ok(Properties::Fields(fields))
        })
    }

    fn property(&mut self, storage: &Storage) -> Result<Option<Attribute>> {
        let cx = self.cx;
        Ok(Some(match storage {
            Storage::Attribute => self.attribute()?,
            Storage::OptionalAttribute => return self.optional_attribute(),
            Storage::Optional(inner) => return if self.boolean()? { self.property(inner) } else { Ok(None) },
            &Storage::Segments(count) => Attribute::i32_array(cx, self.segments(count)?),
            &Storage::Integer { width, .. } => self.bare_integer(width)?,
            Storage::Bool => Attribute::bool(self.boolean()?),
            Storage::String => Attribute::string(cx, self.string()?),
            Storage::List(element) => {
                Attribute::array(cx, self.list(|input| input.property(element))?.into_iter().flatten())
            }
            Storage::ShortList(element) => {
                Attribute::array(cx, if self.boolean()? { self.property(element)? } else { None })
            }
        }))
    }

    /// A negative one has its sign in all the bits above its width.
    fn bare_integer(&mut self, width: u32) -> Result<Attribute> {
        ensure!((1..=64).contains(&width), "a property can't be an integer of {width} bits");
        let bits = self.unsigned()?;
        let fits = bits.leading_zeros() >= 64 - width || bits.leading_ones() > 64 - width;
        ensure!(fits, "{bits} is too large for a property of {width} bits");
        Ok(Attribute::int(self.cx, Type::integer(self.cx, width), bits.cast_signed()))
    }

    /// Either the first sizes in order, or those that are not 0, each with its index in its low bits.
    fn segments(&mut self, count: usize) -> Result<Vec<i32>> {
        self.hold(count.saturating_mul(size_of::<i32>()))?;
        let mut sizes = vec![0; count];
        let (stored, is_sparse) = self.cursor.flagged()?;
        let index_bits = if is_sparse && stored > 0 { self.unsigned()? } else { 0 };
        ensure!(index_bits <= MAX_INDEX_BITS, "the index of a segment can't have {index_bits} bits");
        for position in 0..stored {
            let bits = self.unsigned()?;
            let index = if is_sparse { bits % (1 << index_bits) } else { position };
            let Ok(size) = (bits >> index_bits).try_into() else {
                bail!("a segment's size must fit 31 bits")
            };
            sizes[check_index(index, count, "segment")?] = size;
        }
        Ok(sizes)
    }
}

#[cold]
fn nameless(op: &StoredName<'_>) -> Diagnostic {
    let dialect = op.dialect.name.escape_ascii();
    let name = op.name.escape_ascii();
    let lack = match op.dialect.def {
        None => "is unknown",
        Some(_) if op.dialect.is_outdated => "has changed since",
        Some(_) => "has no such op here",
    };
    error!("the properties of '{dialect}.{name}' are stored without their names, and the dialect '{dialect}' {lack}")
        .note("declare the dialect from its .td files with `odessa-import`, and link it")
        .note("or write the file as version 4, which names attributes and drops plain properties: `mlir-opt --emit-bytecode --emit-bytecode-version=4`")
}
