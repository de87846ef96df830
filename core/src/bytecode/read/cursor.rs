//! Bytes, numbers and sections.

use crate::bytecode::format::{ALIGNED, PADDING};
use crate::ir::{Diagnostic, Result};
use crate::{ensure, error};

/// A stretch of the file that is yet to be read.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor<'a> {
    rest: &'a [u8],
    /// Where in the file the stretch ends.
    end: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8], range: std::ops::Range<usize>) -> Cursor<'a> {
        Cursor { end: range.end, rest: &file[range] }
    }

    /// Where in the file the next byte is.
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8> {
        match self.rest.split_off_first() {
            Some(&byte) => Ok(byte),
            None => Err(self.too_short(1)),
        }
    }

    #[inline]
    pub fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        let count_in_memory = usize::try_from(count).unwrap_or(usize::MAX);
        self.rest.split_off(..count_in_memory).ok_or_else(|| self.too_short(count))
    }

    /// The next `count` bytes, to be read on their own.
    pub fn part(&mut self, count: u64) -> Result<Cursor<'a>> {
        let rest = self.bytes(count)?;
        Ok(Cursor { rest, end: self.offset() })
    }

    #[cold]
    fn too_short(&self, wanted: u64) -> Diagnostic {
        let left = self.rest.len();
        let bytes = if wanted == 1 { "byte" } else { "bytes" };
        error!("expected {wanted} more {bytes}, found {left}; the file is cut short or corrupt")
    }

    /// A number whose first byte has as many low zeros as bytes follow it.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        match *self.rest {
            [first, ref rest @ ..] if first & 1 == 1 => {
                self.rest = rest;
                Ok(u64::from(first >> 1))
            }
            _ => self.long_number(),
        }
    }

    fn long_number(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let high = self.bytes(more.into())?.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Ok(if first == 0 { high } else { high << (7 - more) | u64::from(first) >> (more + 1) })
    }

    /// A number, and the flag in its lowest bit.
    #[inline]
    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        let bits = self.number()?;
        Ok((bits >> 1, bits & 1 == 1))
    }

    /// How many things follow.
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let count = self.number()?;
        self.check_count(count)
    }

    /// Checks that `count` things, of at least a byte each, can follow.
    #[inline]
    pub fn check_count(&self, count: u64) -> Result<usize> {
        if count <= self.rest.len() as u64 { Ok(count as usize) } else { Err(self.too_many(count)) }
    }

    #[cold]
    fn too_many(&self, count: u64) -> Diagnostic {
        error!("{count} items can't fit in the {} bytes that are left", self.rest.len())
    }

    /// A section's id and its contents.
    pub fn section(&mut self) -> Result<(u8, Cursor<'a>)> {
        let first = self.byte()?;
        let length = self.number()?;
        if first & ALIGNED != 0 {
            let alignment = self.number()?;
            self.align(alignment)?;
        }
        Ok((first & !ALIGNED, self.part(length)?))
    }

    /// The contents of a section that must have the id `expected`.
    pub fn section_of(&mut self, expected: u8) -> Result<Cursor<'a>> {
        let (id, contents) = self.section()?;
        ensure!(id == expected, "expected a section with the id {expected}, found one with {id}");
        Ok(contents)
    }

    /// Reads over the padding up to a multiple of `alignment` from the file's start. 0 asks for none.
    pub fn align(&mut self, alignment: u64) -> Result {
        ensure!(alignment.count_ones() <= 1, "an alignment is a power of two, found {alignment}");
        while !(self.offset() as u64).is_multiple_of(alignment.max(1)) {
            ensure!(self.byte()? == PADDING, "expected padding up to a multiple of {alignment} bytes");
        }
        Ok(())
    }
}

/// Checks that `index` lies in a table of `len` of `what`.
#[inline]
pub(super) fn check_index(index: u64, len: usize, what: &'static str) -> Result<usize> {
    if index < len as u64 { Ok(index as usize) } else { Err(out_of_range(index, len, what)) }
}

#[cold]
fn out_of_range(index: u64, len: usize, what: &str) -> Diagnostic {
    error!("there is no {what} of the index {index}; there are {len}")
}
