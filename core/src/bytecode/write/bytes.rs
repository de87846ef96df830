//! Numbers as bytes, and bytes that lie in several places.

use std::io;
use std::sync::Arc;

use crate::bytecode::format::{ALIGNED, PADDING};
use crate::ir::Blob;

/// A shorter slice is copied, since a piece of its own would cost more.
const MIN_BORROWED_BYTES: usize = 4096;

pub(super) trait PushNumber {
    /// Appends a number whose first byte has as many low zeros as bytes follow it.
    fn push_number(&mut self, number: u64);

    #[inline]
    fn push_count(&mut self, count: usize) {
        self.push_number(count as u64);
    }

    /// Appends a number with a flag in its lowest bit.
    #[inline]
    fn push_flagged(&mut self, number: u64, flag: bool) {
        self.push_number(number << 1 | u64::from(flag));
    }
}

impl PushNumber for Vec<u8> {
    #[inline]
    fn push_number(&mut self, number: u64) {
        if number < 0x80 {
            return self.push((number as u8) << 1 | 1);
        }
        let more = number.ilog2() / 7;
        if more >= 8 {
            self.push(0);
            return self.extend_from_slice(&number.to_le_bytes());
        }
        // To append all eight bytes and drop some is faster than to copy a slice of unknown length.
        self.extend_from_slice(&((number << 1 | 1) << more).to_le_bytes());
        self.truncate(self.len() - 7 + more as usize);
    }
}

/// Bytes in a row, of which large constants stay where they are.
#[derive(Default)]
pub(crate) struct Pieces<'a> {
    earlier: Vec<Piece<'a>>,
    earlier_len: usize,
    /// The last bytes, to which more may be added.
    pub(super) last: Vec<u8>,
}

enum Piece<'a> {
    Owned(Vec<u8>),
    Borrowed(&'a [u8]),
    Blob(Arc<Blob>),
    Padding(usize),
}

impl From<Vec<u8>> for Pieces<'_> {
    fn from(last: Vec<u8>) -> Self {
        Pieces { earlier: Vec::new(), earlier_len: 0, last }
    }
}

impl<'a> Pieces<'a> {
    pub fn len(&self) -> usize {
        self.earlier_len + self.last.len()
    }

    pub fn write_to(&self, sink: &mut dyn io::Write) -> io::Result<()> {
        for piece in &self.earlier {
            match piece {
                Piece::Owned(bytes) => sink.write_all(bytes)?,
                Piece::Borrowed(bytes) => sink.write_all(bytes)?,
                Piece::Blob(blob) => sink.write_all(&blob.data)?,
                &Piece::Padding(count) => {
                    io::copy(&mut io::Read::take(io::repeat(PADDING), count as u64), sink)?;
                }
            }
        }
        sink.write_all(&self.last)
    }

    fn close_last(&mut self) {
        self.earlier_len += self.last.len();
        self.earlier.push(Piece::Owned(std::mem::take(&mut self.last)));
    }

    fn push_piece(&mut self, piece: Piece<'a>, len: usize) {
        self.close_last();
        self.earlier.push(piece);
        self.earlier_len += len;
    }

    pub(super) fn push_borrowed(&mut self, bytes: &'a [u8]) {
        if bytes.len() < MIN_BORROWED_BYTES {
            self.last.extend_from_slice(bytes);
        } else {
            self.push_piece(Piece::Borrowed(bytes), bytes.len());
        }
    }

    pub(super) fn push_blob(&mut self, blob: Arc<Blob>) {
        let len = blob.data.len();
        self.push_piece(Piece::Blob(blob), len);
    }

    pub(super) fn append(&mut self, mut other: Pieces<'a>) {
        self.close_last();
        other.close_last();
        self.earlier.append(&mut other.earlier);
        self.earlier_len += other.earlier_len;
    }

    /// Pads it to a multiple of `alignment`.
    pub(super) fn align(&mut self, alignment: usize) {
        let count = self.len().next_multiple_of(alignment.max(1)) - self.len();
        self.push_piece(Piece::Padding(count), count);
    }

    pub(super) fn push_section(&mut self, id: u8, contents: Pieces<'a>) {
        self.push_aligned_section(id, contents, 1);
    }

    /// Appends a section to a file, with its contents at a multiple of `alignment`.
    pub(super) fn push_aligned_section(&mut self, id: u8, contents: Pieces<'a>, alignment: usize) {
        let start = self.last.len();
        self.last.push(id);
        self.last.push_count(contents.len());
        if !self.len().is_multiple_of(alignment) {
            self.last[start] |= ALIGNED;
            self.last.push_count(alignment);
            self.align(alignment);
        }
        self.append(contents);
    }
}
