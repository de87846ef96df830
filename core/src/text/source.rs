//! A text to parse, and the way from an offset in it to a line.
//!
//! There is no table of lines. The parser asks for offsets nearly in order, so it keeps the [`Line`] of the last one and
//! moves that.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use crate::bytecode::MAGIC;
use crate::ir::{Context, FileRange, Location, LocationKind, Name, Result};
use crate::support::file;
use crate::{error, message};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// A text to parse, and the file name that its locations get. It may also be a file of [bytecode](crate::bytecode).
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// There in place of the text.
    bytecode: Option<Vec<u8>>,
    first_line: u32,
    /// Where each line starts, once a front end has asked for a location.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A text with a name. A byte-order mark at its start is dropped.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        let mut text = text.into();
        if text.starts_with(BYTE_ORDER_MARK) {
            text.drain(..BYTE_ORDER_MARK.len());
        }
        Source { name: name.into(), text, bytecode: None, first_line: 1, line_starts: OnceLock::new() }
    }

    /// Like [`Source::new`], or bytecode if the bytes start with its magic number. If they are neither that nor UTF-8,
    /// the error says what they seem to be.
    pub fn from_bytes(cx: &Context, name: impl Into<String>, bytes: Vec<u8>) -> Result<Source> {
        let name = name.into();
        if bytes.starts_with(MAGIC) {
            return Ok(Source { bytecode: Some(bytes), ..Source::new(name, "") });
        }
        let place =
            |line: usize, column: usize| Location::file(cx, Name::new(cx, &name), line as u32, column as u32);
        let other_format = match bytes.as_slice() {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Some(
                "this text is in UTF-32; save it as UTF-8, or convert it with `iconv -f UTF-32 -t UTF-8`",
            ),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0x7F, 0, _, 0, ..] | [0, 1..=0x7F, 0, _, ..] => Some(
                "this text is in UTF-16; save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`",
            ),
            _ => None,
        };
        if let Some(problem) = other_format {
            return Err(error!("{problem}").at(place(1, 1)).in_context(cx));
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Source::new(name, text)),
            Err(invalid) => {
                let (before, rest) = invalid.as_bytes().split_at(invalid.utf8_error().valid_up_to());
                let line = memchr::memchr_iter(b'\n', before).count() + 1;
                let column = before.len() - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1) + 1;
                let byte = format!("{:02X}", rest[0]);
                let advice =
                    message!("save the file as UTF-8; inside a string, write this byte as `\\{byte}`");
                Err(error!("the byte 0x{byte} is not valid UTF-8")
                    .at(place(line, column))
                    .note(advice)
                    .in_context(cx))
            }
        }
    }

    /// Reads a file.
    pub fn read(cx: &Context, path: impl AsRef<Path>) -> Result<Source> {
        let name = path.as_ref().display().to_string();
        let bytes = file::read(path.as_ref(), cx.uses_threads())
            .map_err(|cause| error!("can't read '{name}': {cause}"))?;
        Source::from_bytes(cx, name, bytes)
    }

    /// The file name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text. Bytecode has none.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The bytes, if it is bytecode.
    pub fn bytecode(&self) -> Option<&[u8]> {
        self.bytecode.as_deref()
    }

    #[cfg(feature = "opt")]
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytecode.unwrap_or(self.text.into_bytes())
    }

    /// The location of a range of bytes in the text, for a front end that reads a language of its own. An empty range
    /// gives a point.
    pub fn location(&self, cx: &Context, bytes: Range<usize>) -> Location {
        let starts = self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let line_and_column = |offset: usize| {
            let offset = offset.min(self.text.len());
            let index = starts.partition_point(|&start| start <= offset) - 1;
            (self.first_line.saturating_add(index as u32), (offset - starts[index] + 1) as u32)
        };
        let (line, column) = line_and_column(bytes.start);
        let (end_line, end_column) = line_and_column(bytes.end.max(bytes.start));
        let file = Name::new(cx, &self.name);
        Location::new(cx, LocationKind::File(FileRange { file, line, column, end_line, end_column }))
    }

    /// The number that the text's first line has in its file.
    pub fn first_line(&self) -> u32 {
        self.first_line
    }

    /// The parts between the lines that start with `marker`. Each keeps the line numbers of the file. Bytecode is one part.
    pub fn split(&self, marker: &str) -> Vec<Source> {
        if self.bytecode.is_some() {
            return vec![self.clone()];
        }
        let part = |first_line| Source { first_line, ..Source::new(&self.name, "") };
        let mut parts = Vec::new();
        let mut current = part(self.first_line);
        for (line, number) in self.text.split_inclusive('\n').zip(self.first_line..) {
            if line.trim_start().strip_prefix(marker).is_some_and(|rest| !rest.starts_with('-')) {
                parts.push(std::mem::replace(&mut current, part(number + 1)));
            } else {
                current.text.push_str(line);
            }
        }
        parts.push(current);
        parts
    }
}

/// A line of a [`Source`].
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub number: u32,
    pub start: usize,
    /// Where its newline is, or the text ends.
    pub end: usize,
}

impl Line {
    /// The first line of `text`, which has the number `number`.
    pub fn first(text: &str, number: u32) -> Line {
        Line::starting_at(text, number, 0)
    }

    #[inline]
    fn starting_at(text: &str, number: u32, start: usize) -> Line {
        let rest = &text.as_bytes()[start..];
        Line { number, start, end: start + memchr::memchr(b'\n', rest).unwrap_or(rest.len()) }
    }

    /// The line that holds `offset`, which is in the text or at its end.
    #[inline]
    pub fn moved_to(mut self, text: &str, offset: usize) -> Line {
        if offset > self.end {
            self = Line::starting_at(text, self.number.wrapping_add(1), self.end + 1);
        }
        // A thread that skips what another has read has far to go, and counts those lines at once.
        if offset > self.end {
            let skipped = &text.as_bytes()[..offset];
            let lines = memchr::memchr_iter(b'\n', &skipped[self.end..]).count();
            let start = memchr::memrchr(b'\n', skipped).map_or(0, |at| at + 1);
            self = Line::starting_at(text, self.number.wrapping_add(lines as u32), start);
        }
        while offset < self.start {
            let end = self.start - 1;
            let start = memchr::memrchr(b'\n', &text.as_bytes()[..end]).map_or(0, |at| at + 1);
            self = Line { number: self.number.wrapping_sub(1), start, end };
        }
        self
    }
}
