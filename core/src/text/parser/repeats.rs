//! What `op/parser/repeats.rs` needs, to copy an op in place of parsing its line.

use super::Parser;
use crate::text::lexer::Token;

impl<'a> Parser<'a> {
    /// Keeps the op that is being read from being a model for others. Whatever gives an op's syntax a name, a place or the
    /// IR calls this.
    #[inline]
    pub(crate) fn note_look_beyond_text(&self) {
        self.has_looked_beyond_text.set(true);
    }

    /// Whether that was noted since the last call.
    pub(crate) fn take_look_beyond_text(&mut self) -> bool {
        self.has_looked_beyond_text.take()
    }

    /// The text, and where the line ends that was last located.
    #[inline]
    pub(crate) fn text_and_line_end(&self) -> (&'a [u8], usize) {
        (self.text.as_bytes(), self.last_located.get().end)
    }

    pub(crate) fn previous_end(&self) -> usize {
        self.previous_end
    }

    /// Goes on from `offset`, after which `next` comes.
    #[inline]
    pub(crate) fn resume_with(&mut self, offset: usize, next: Token) {
        self.previous_end = offset;
        self.token = next;
    }

    /// The bytes that aliases and wide integers have stood for so far.
    pub(crate) fn expansion(&self) -> usize {
        self.expansion
    }

    /// Counts that many more, unless that passes the limit.
    #[inline]
    pub(crate) fn try_to_expand(&mut self, bytes: usize) -> bool {
        let expansion = self.expansion.saturating_add(bytes);
        let fits = bytes == 0 || expansion <= self.max_expansion();
        if fits {
            self.expansion = expansion;
        }
        fits
    }
}
