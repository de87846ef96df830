//! The state of writing, and the values that encodings are made of.

use super::bytes::PushNumber;
use super::entries::Entries;
use super::tables::{Dialects, Strings};
use crate::ir::{Attribute, Context, Float, Int, Name, Type};
use crate::text::FragmentPrinter;

/// Writes the encoding of a type or an attribute, for a [`Codec`](crate::bytecode::Codec).
///
/// A type, an attribute or a string is stored once in a file, and takes only its index here.
pub struct Encoder<'a> {
    pub(super) cx: &'a Context,
    /// What has been written of the entry, or the properties, at hand.
    pub(super) bytes: Vec<u8>,
    pub(super) strings: Strings,
    pub(super) dialects: Dialects<'a>,
    pub(super) entries: Entries<'a>,
    pub(super) printer: FragmentPrinter<'a>,
    /// The file of the last location, and the index of its name.
    pub(super) last_file: Option<(Name, u64)>,
}

crate::support::debug::opaque_debug!(Encoder<'_>);

impl<'a> Encoder<'a> {
    pub(super) fn new(cx: &'a Context) -> Encoder<'a> {
        Encoder {
            cx,
            bytes: Vec::new(),
            strings: Strings::new(),
            dialects: Dialects::new(cx),
            entries: Entries::default(),
            printer: FragmentPrinter::new(cx),
            last_file: None,
        }
    }

    /// The context of what is written.
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// Writes a number, in one byte for each seven bits that it needs.
    #[inline]
    pub fn unsigned(&mut self, number: u64) {
        self.bytes.push_number(number);
    }

    /// Writes a number that may be negative.
    pub fn signed(&mut self, number: i64) {
        let magnitude = if number < 0 { !number } else { number };
        self.bytes.push_flagged(magnitude.cast_unsigned(), number < 0);
    }

    /// Writes a truth value.
    pub fn boolean(&mut self, value: bool) {
        self.bytes.push(value.into());
    }

    /// Writes an integer, without its width.
    pub fn int(&mut self, value: &Int) {
        match (value.width(), value.to_u64()) {
            (..=8, Some(bits)) => self.bytes.push(bits as u8),
            (..=64, Some(bits)) => self.signed(bits.cast_signed()),
            _ => {
                let mut bytes = Vec::new();
                value.write_le_bytes(&mut bytes);
                let words = (value.width() - value.leading_zeros()).div_ceil(64).max(1);
                bytes.resize(words as usize * 8, 0);
                self.list(bytes.as_chunks().0, |out, &word| out.signed(i64::from_le_bytes(word)));
            }
        }
    }

    /// Writes a float, without its format.
    pub fn float(&mut self, value: Float) {
        self.int(&Int::from_u128(value.format().width(), value.to_bits()));
    }

    /// Writes a string, which may hold any bytes.
    pub fn string(&mut self, string: impl AsRef<[u8]>) {
        let index = self.strings.index(string.as_ref());
        self.unsigned(index);
    }

    /// Writes bytes in place, with their count.
    pub fn blob(&mut self, bytes: &[u8]) {
        self.bytes.push_count(bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes a type.
    pub fn ty(&mut self, ty: Type) {
        let index = self.entries.type_index(ty);
        self.unsigned(index);
    }

    /// Writes an attribute.
    pub fn attribute(&mut self, attr: Attribute) {
        let index = self.entries.attribute_index(attr, self.cx);
        self.unsigned(index);
    }

    /// Writes an attribute that may be absent.
    pub fn optional_attribute(&mut self, attr: Option<Attribute>) {
        let index = attr.map_or(0, |attr| self.entries.attribute_index(attr, self.cx));
        self.bytes.push_flagged(index, attr.is_some());
    }

    /// Writes the count of `items`, and has `write` write each, as at least a byte.
    pub fn list<I>(&mut self, items: I, mut write: impl FnMut(&mut Self, I::Item))
    where
        I: IntoIterator<IntoIter: ExactSizeIterator>,
    {
        let items = items.into_iter();
        self.bytes.push_count(items.len());
        items.for_each(|item| write(self, item));
    }
}
