//! The state of reading, and the values that encodings are made of.

use super::cursor::{Cursor, check_index};
use super::entries::Entries;
use super::tables::Tables;
use crate::ir::{Attribute, Context, Diagnostic, Float, FloatFormat, Int, Message, Result, Type};
use crate::text::{Limits, ParseOptions};
use crate::{bail, ensure, error, message};

/// Reads the encoding of a type or an attribute, for a [`Codec`](crate::bytecode::Codec).
///
/// Each method reads what the [`Encoder`](crate::bytecode::Encoder)'s of its name wrote. An error needs no place.
pub struct Decoder<'a> {
    pub(super) cx: &'a Context,
    pub(super) options: &'a ParseOptions,
    pub(super) file: &'a [u8],
    pub(super) cursor: Cursor<'a>,
    /// That of the format.
    pub(super) version: u64,
    pub(super) tables: Tables<'a>,
    pub(super) entries: Entries<'a>,
    /// How many bytes the file has stood for so far, and how many it may.
    expansion: usize,
    pub(super) max_expansion: usize,
}

crate::support::debug::opaque_debug!(Decoder<'_>);

impl<'a> Decoder<'a> {
    pub(super) fn new(cx: &'a Context, file: &'a [u8], options: &'a ParseOptions) -> Decoder<'a> {
        Decoder {
            cx,
            options,
            file,
            cursor: Cursor::new(file, 0..file.len()),
            version: 0,
            tables: Tables::default(),
            entries: Entries::default(),
            expansion: 0,
            max_expansion: options.limits.max_expansion(file.len()),
        }
    }

    /// The context that types and attributes are made in.
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// The [version](crate::bytecode::Versioned) of the dialect that wrote what is being read; 0 if it had none.
    pub fn dialect_version(&self) -> u64 {
        self.entries.dialect_version
    }

    /// Reads a number.
    #[inline]
    pub fn unsigned(&mut self) -> Result<u64> {
        self.cursor.number()
    }

    /// Reads a number that may be negative.
    pub fn signed(&mut self) -> Result<i64> {
        let (magnitude, is_negative) = self.cursor.flagged()?;
        Ok(if is_negative { !magnitude } else { magnitude }.cast_signed())
    }

    /// Reads a truth value.
    pub fn boolean(&mut self) -> Result<bool> {
        match self.cursor.byte()? {
            0 => Ok(false),
            1 => Ok(true),
            other => bail!("expected 0 or 1 for a truth value, found {other}"),
        }
    }

    /// Reads an integer of `width` bits.
    pub fn int(&mut self, width: u32) -> Result<Int> {
        if width <= 8 {
            return Ok(Int::from_le_bytes(width, &[self.cursor.byte()?]));
        }
        if width <= 64 {
            return Ok(Int::new(width, self.signed()?));
        }
        self.check_width(width)?;
        self.hold(width as usize / 8)?;
        let words = self.list(|input| Ok(input.signed()?.to_le_bytes()))?;
        Ok(Int::from_le_bytes(width, words.as_flattened()))
    }

    /// Reads a float of that format.
    pub fn float(&mut self, format: FloatFormat) -> Result<Float> {
        Ok(Float::from_bits(format, self.int(format.width())?.to_u128().unwrap_or_default()))
    }

    /// Reads a string, which may hold any bytes.
    pub fn string(&mut self) -> Result<&'a [u8]> {
        let index = self.unsigned()?;
        let string = self.string_at(index)?;
        self.hold(string.len())?;
        Ok(string)
    }

    /// Reads bytes that stand in place.
    pub fn blob(&mut self) -> Result<&'a [u8]> {
        let length = self.unsigned()?;
        self.cursor.bytes(length)
    }

    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let index = self.unsigned()?;
        self.type_at(index)
    }

    /// Reads an attribute.
    pub fn attribute(&mut self) -> Result<Attribute> {
        let index = self.unsigned()?;
        self.attribute_at(index)
    }

    /// Reads an attribute that may be absent.
    pub fn optional_attribute(&mut self) -> Result<Option<Attribute>> {
        let (index, is_present) = self.cursor.flagged()?;
        is_present.then(|| self.attribute_at(index)).transpose()
    }

    /// Reads a count, and that many items of at least a byte each.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.cursor.count()?).map(|_| item(self)).collect()
    }

    pub(super) fn string_at(&self, index: u64) -> Result<&'a [u8]> {
        Ok(self.tables.strings[check_index(index, self.tables.strings.len(), "string")?])
    }

    /// Has `read` read all of `part`, and goes on from where it was.
    #[inline]
    pub(super) fn within<T>(
        &mut self,
        part: Cursor<'a>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outside = std::mem::replace(&mut self.cursor, part);
        let value = read(self)?;
        self.leave(outside).map(|()| value)
    }

    /// Goes on from `outside`, once all of a part has been read.
    pub(super) fn leave(&mut self, outside: Cursor<'a>) -> Result {
        let left = self.cursor.rest().len();
        ensure!(left == 0, "expected the end of a part of the file, found {left} more bytes");
        self.cursor = outside;
        Ok(())
    }

    pub(super) fn check_width(&self, width: u32) -> Result {
        let max = self.options.limits.integer_width;
        if width > max {
            return Err(past_limit(
                message!("a constant may have {max} bits, found {width}"),
                "integer_width",
            ));
        }
        Ok(())
    }

    /// Counts `bytes` that are copied into what is being read, and that its encoding doesn't hold.
    pub(super) fn hold(&mut self, bytes: usize) -> Result {
        self.entries.cost.add_bytes(bytes);
        self.expand(bytes)
    }

    /// Counts bytes that the file stands for but doesn't hold.
    #[inline]
    pub(super) fn expand(&mut self, bytes: usize) -> Result {
        self.expansion = self.expansion.saturating_add(bytes);
        if self.expansion <= self.max_expansion { Ok(()) } else { Err(self.too_large()) }
    }

    #[cold]
    pub(super) fn too_large(&self) -> Diagnostic {
        let max = self.max_expansion;
        past_limit(
            message!("what the file uses again and again stands for more than {max} bytes"),
            "alias_expansion",
        )
    }

    pub(super) fn limits(&self) -> &'a Limits {
        &self.options.limits
    }
}

/// An error that names the field of `Limits` which was exceeded.
#[cold]
pub(super) fn past_limit(message: Message, field: &str) -> Diagnostic {
    error!("{message} (the limit is `Limits::{field}`)")
}
