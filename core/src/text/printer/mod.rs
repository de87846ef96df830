//! The printer of types, attributes and locations, and of the tokens that all syntax is made of.
//!
//! It writes bytes into a buffer and never fails. Text that is the same wherever it stands may be cached, or printed on
//! another thread; whatever is not must count itself in `Printer::ordered_uses`.

mod aliases;
mod attributes;
mod dialect;
mod elements;
mod fragment;
mod location;
mod metadata;
mod types;

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use fragment::FragmentPrinter;

use super::{PrintOptions, lexer};
use crate::ir::{Attribute, BlobResource, Context, Float, Int, Nested, Type};
use crate::support::stack::deeper;
use aliases::{Aliases, Collector};

/// Longer texts are spelled out each time, so that nested ones are not stored again and again.
const MAX_CACHED_BYTES: usize = 4096;
/// How long one attribute may get by spelling out what would have an alias.
const MAX_SPELLED_OUT_BYTES: usize = 16 << 20;
const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

/// Writes tokens, types and attributes for syntax that is written by hand. It adds no spaces of its own.
///
/// What is printed may first be printed in a dry run, to find what gets an alias; so printing
/// should do nothing else.
pub struct Printer<'a> {
    cx: &'a Context,
    pub(crate) options: &'a PrintOptions,
    /// The text so far. Its owner may take it away between two calls.
    pub(crate) out: Vec<u8>,
    depth: usize,
    /// Where in `out` the outermost type or attribute starts that is being written.
    outermost_start: usize,
    /// Whether a node of a graph of attributes has been spelled out, and whether one was left out for its size.
    pub(crate) has_shared_nodes: bool,
    pub(crate) is_cut_short: bool,
    /// Whether the body that was just written can only be read after its name.
    pub(crate) needs_name: bool,
    /// There during the dry run.
    collector: Option<Box<Collector>>,
    aliases: Aliases,
    /// The named types whose bodies are being written. What is in one is spelled out each time: its text depends on
    /// which of them are open, and the definition of an alias can't use that alias.
    pub(crate) open_bodies: FxHashSet<Type>,
    /// For each type and compound attribute that has been spelled out, its place in `cached_text`.
    cache: FxHashMap<Nested, Range<usize>>,
    cached_text: Vec<u8>,
    /// How often something was written whose place in the text matters: a numbered attribute, or a resource.
    pub(crate) ordered_uses: usize,
    /// Distinct attributes are numbered in the order of their first use, unless the numbers are given.
    distinct_numbers: FxHashMap<Attribute, u64>,
    given_distinct_numbers: Option<&'a FxHashMap<Attribute, u64>>,
    /// In the order of their first use.
    resources: Vec<BlobResource>,
    seen_resources: FxHashSet<BlobResource>,
}

crate::support::debug::opaque_debug!(Printer<'_>);

/// Tokens.
impl<'a> Printer<'a> {
    pub(crate) fn new(cx: &'a Context, options: &'a PrintOptions) -> Printer<'a> {
        Printer {
            cx,
            options,
            out: Vec::new(),
            depth: 0,
            outermost_start: 0,
            has_shared_nodes: false,
            is_cut_short: false,
            needs_name: false,
            collector: None,
            aliases: Aliases::default(),
            open_bodies: FxHashSet::default(),
            cache: FxHashMap::default(),
            cached_text: Vec::new(),
            ordered_uses: 0,
            distinct_numbers: FxHashMap::default(),
            given_distinct_numbers: None,
            resources: Vec::new(),
            seen_resources: FxHashSet::default(),
        }
    }

    /// A printer with the same aliases, for a later part of the same text.
    pub(crate) fn fork(&self) -> Printer<'a> {
        Printer { aliases: self.aliases.clone(), ..Printer::new(self.cx, self.options) }
    }

    /// Gives distinct attributes the numbers that they have in the file being read.
    pub(crate) fn keep_distinct_numbers(&mut self, numbers: &'a FxHashMap<Attribute, u64>) {
        self.given_distinct_numbers = Some(numbers);
    }

    pub(crate) fn into_text(self) -> String {
        String::from_utf8_lossy(&self.out).into_owned()
    }

    pub(crate) fn used_resources(&self) -> &[BlobResource] {
        &self.resources
    }

    /// The context of what is printed.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// Writes text as it is.
    #[inline]
    pub fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Writes anything that is `Display`.
    #[inline(never)]
    pub fn display(&mut self, value: impl Display) {
        // Writing to a `Vec` can't fail.
        let _ = write!(self.out, "{value}");
    }

    /// Writes a number in decimal.
    pub fn integer(&mut self, value: i64) {
        if value < 0 {
            self.out.push(b'-');
        }
        self.unsigned(value.unsigned_abs());
    }

    /// Writes a number in decimal.
    #[inline]
    pub fn unsigned(&mut self, value: u64) {
        self.write(itoa::Buffer::new().format(value));
    }

    /// Writes an integer of any width in decimal.
    pub fn int(&mut self, value: &Int, signed: bool) {
        match value.to_i64().filter(|&small| signed || small >= 0) {
            Some(small) => self.integer(small),
            None => self.write(&value.to_decimal(signed)),
        }
    }

    /// Writes a float so that it reads back as the same bits.
    pub fn float(&mut self, value: Float) {
        value.write_literal(&mut self.out);
    }

    /// Writes `true` or `false`.
    pub fn boolean(&mut self, value: bool) {
        self.write(if value { "true" } else { "false" });
    }

    /// Writes any bytes as a quoted string.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) {
        self.out.push(b'"');
        for &byte in bytes.as_ref() {
            match byte {
                b'\\' => self.write(r"\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte),
                _ => {
                    self.out.push(b'\\');
                    self.out.extend(hex_digits(byte));
                }
            }
        }
        self.out.push(b'"');
    }

    /// Writes a name bare if it can be read so, and else as a string.
    pub fn keyword_or_string(&mut self, name: impl AsRef<[u8]>) {
        let name = name.as_ref();
        if lexer::is_bare_name(name) { self.out.extend_from_slice(name) } else { self.string(name) }
    }

    /// Writes `@name`, with quotes if they are needed.
    pub fn symbol_name(&mut self, name: impl AsRef<[u8]>) {
        self.out.push(b'@');
        self.keyword_or_string(name);
    }

    /// Calls `print` for each item, with `, ` between them.
    #[inline]
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(", ");
            }
            print(self, item);
        }
    }

    /// Writes `"0x…"`.
    fn hex_string(&mut self, parts: &[&[u8]]) {
        self.write("\"0x");
        for bytes in parts {
            let start = self.out.len();
            self.out.resize(start + 2 * bytes.len(), 0);
            // It fails only for a slice of another length.
            _ = const_hex::encode_to_slice_upper(bytes, &mut self.out[start..]);
        }
        self.write("\"");
    }

    /// Writes what `print` wrote for `value` the first time. Types recur so often that this saves 5 to 7 % in all.
    #[inline]
    fn cached(&mut self, value: Nested, print: impl FnOnce(&mut Self)) {
        if !self.open_bodies.is_empty() {
            return self.nested(print);
        }
        if let Some(text) = self.cache.get(&value) {
            return self.out.extend_from_slice(&self.cached_text[text.clone()]);
        }
        let start = self.out.len();
        let ordered_uses = self.ordered_uses;
        self.nested(print);
        if self.out.len() - start <= MAX_CACHED_BYTES
            && self.ordered_uses == ordered_uses
            && !self.is_collecting()
        {
            let cached_start = self.cached_text.len();
            self.cached_text.extend_from_slice(&self.out[start..]);
            self.cache.insert(value, cached_start..self.cached_text.len());
        }
    }

    /// Runs `print` one level deeper, where there is stack enough.
    fn nested(&mut self, print: impl FnOnce(&mut Self)) {
        if self.depth == 0 {
            self.outermost_start = self.out.len();
        }
        self.depth += 1;
        deeper(self.depth, || print(self));
        self.depth -= 1;
    }
}

#[inline]
fn hex_digits(byte: u8) -> [u8; 2] {
    [HEX_DIGITS[usize::from(byte >> 4)], HEX_DIGITS[usize::from(byte & 15)]]
}
