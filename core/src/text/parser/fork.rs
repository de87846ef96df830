//! A parser that reads a later part of the text ahead of time, on another thread. `op/parser/ahead.rs` tells the protocol.

use std::ops::Range;

use super::Parser;
use crate::ir::Result;

/// What a parser is to the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Main,
    Fork,
    /// A fork that has met something which only the main parser can read.
    StuckFork,
}

/// What a fork has read since its restart.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    end: usize,
    expansion: usize,
}

impl<'a> Parser<'a> {
    /// A parser with the same aliases.
    pub(crate) fn fork(&self) -> Parser<'a> {
        Parser {
            role: Role::Fork,
            expands_body_aliases: self.expands_body_aliases,
            last_located: self.last_located.clone(),
            known: self.known.clone(),
            // `last_located` tells the lines.
            ..Parser::of_text(self.cx, self.file, self.whole_text, 0, self.options)
        }
    }

    /// Makes a fork read `range` of the text, whatever it read before.
    pub(crate) fn restart(&mut self, range: Range<usize>) {
        self.role = Role::Fork;
        self.expansion = 0;
        self.text = &self.whole_text[..range.end];
        self.warnings.clear();
        self.resume_at(range.start);
    }

    /// What a fork has read, unless the main parser has to read it again.
    pub(crate) fn progress(&self) -> Option<Progress> {
        let is_usable = self.role == Role::Fork && self.warnings.is_empty();
        is_usable.then_some(Progress { end: self.previous_end, expansion: self.expansion })
    }

    /// Skips what a fork has read from here on, unless that passes a limit.
    pub(crate) fn catch_up(&mut self, progress: Progress) -> bool {
        let fits = self.try_to_expand(progress.expansion);
        if fits {
            self.resume_at(progress.end);
        }
        fits
    }

    /// Stops a fork before something whose meaning depends on all the text before it.
    pub(super) fn require_main(&mut self) -> Result {
        if self.role == Role::Main {
            return Ok(());
        }
        self.role = Role::StuckFork;
        Err(self.error("this can't be read ahead of the text before it"))
    }
}
