//! Reading a long run of sibling ops on several threads. This is the whole protocol.
//!
//! 1. **Cut.** At an op without results, while no value is in scope, the main parser cuts the rest of the text into pieces.
//!    It cuts at lines that are indented like the present one, which is only a guess at where ops start.
//! 2. **Draft.** A helper reads a piece with a fork of the parser (`parser/fork.rs`), into an `Ir` of its own. It shares the
//!    context, so types and attributes need no translation. It gives up the draft at any error or warning, at anything
//!    that is numbered through the file (`distinct`, resources), and if its ops need or leave a name of a value or a block.
//! 3. **Adopt.** The main parser takes the pieces in order (`support/threads.rs`). If it stands exactly where a draft starts,
//!    the guess was right: it appends the draft's `Ir` to its own (`ir/graph/append.rs`), and skips that text.
//! 4. **Fall back.** Whatever text no draft covers, the main parser reads itself. It stops taking pieces when the run of
//!    such ops ends.
//!
//! So the ops, their handles and all diagnostics are those of one thread, and a wrong guess costs only time.

use std::ops::ControlFlow;

use super::operation::Located;
use super::{OpParser, Scope};
use crate::ir::{Block, Ir, Result};
use crate::support::threads;
use crate::text::lexer::TokenKind;
use crate::text::{DeferredLocation, Progress};

/// About how much text makes one piece: enough to outweigh handing it over.
const PIECE_BYTES: usize = 1 << 15;
/// Fewer pieces are left to one thread.
const MIN_PIECES: usize = 4;
/// How often a parser looks for pieces. Each look may cost a scan of the rest of the text.
pub(super) const MAX_ATTEMPTS: usize = 4;

#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    end: usize,
    /// How far its reader may look, so that a wrong guess wastes little.
    horizon: usize,
}

struct Draft {
    /// Its first block holds the ops.
    ir: Ir,
    deferred: Vec<(Located, DeferredLocation)>,
    progress: Progress,
}

impl OpParser<'_> {
    /// Reads one op into `block`, or many.
    #[inline]
    pub(super) fn operations(&mut self, block: Block) -> Result {
        if self.attempts_left > 0 && self.is_at_fresh_op() {
            self.attempt(block)
        } else {
            self.operation(block)
        }
    }

    /// Whether an op without results is next, and no value has a name that it could use or clash with.
    fn is_at_fresh_op(&self) -> bool {
        matches!(self.token.kind, TokenKind::Bare | TokenKind::String)
            && self.values.entries.is_empty()
            && self.pending.is_empty()
    }

    #[inline(never)]
    fn attempt(&mut self, block: Block) -> Result {
        self.attempts_left -= 1;
        let is_long = self.text.len() - self.token.start >= MIN_PIECES * PIECE_BYTES;
        let pieces =
            if is_long && self.ir.may_share() { cut(self.text, self.token.start) } else { Vec::new() };
        if pieces.len() < MIN_PIECES {
            return self.operation(block);
        }
        // No op within a piece is shared out in its turn.
        let attempts_left = std::mem::take(&mut self.attempts_left);
        let cx = self.context();
        let model = self.fork();
        let text = self.text;
        let depth = self.blocks.len();
        let default_dialect = self.default_dialect;
        let mut scratch: Vec<Ir> = (0..threads::count()).map(|_| Ir::new(cx)).collect();
        let workers = scratch.iter_mut().map(|ir| {
            let mut p =
                OpParser { default_dialect, attempts_left: 0, ..OpParser::new(model.fork(), ir, text) };
            move |piece| p.draft(piece, depth)
        });
        let mut outcome = Ok(());
        threads::share(&pieces, workers, |piece, draft| {
            if let Some(draft) = draft.flatten().filter(|_| self.token.start == piece.start) {
                self.adopt(draft, block);
            }
            outcome = self.read_up_to(piece.end, block);
            if outcome.is_ok() && self.is_at_fresh_op() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        self.attempts_left = attempts_left;
        outcome
    }

    fn read_up_to(&mut self, end: usize, block: Block) -> Result {
        while self.token.start < end && self.is_at_fresh_op() {
            self.operation(block)?;
        }
        Ok(())
    }

    /// Reads `piece` as a part of a block that lies `depth` regions deep.
    fn draft(&mut self, piece: Piece, depth: usize) -> Option<Draft> {
        self.restart(piece.start..piece.horizon);
        self.values.truncate(0);
        self.pending.clear();
        self.blocks = (0..depth).map(|_| Scope::new(self.text)).collect();
        let block = Block::new(self.ir);
        let outcome = self.read_up_to(piece.end, block);
        let ir = std::mem::replace(self.ir, Ir::new(self.parser.context()));
        let deferred = std::mem::take(&mut self.deferred);
        let stands_alone = self.values.entries.is_empty()
            && self.pending.is_empty()
            && self.blocks.iter().all(|scope| scope.entries.is_empty());
        let progress =
            self.progress().filter(|_| outcome.is_ok() && stands_alone && self.token.start <= piece.end)?;
        Some(Draft { ir, deferred, progress })
    }

    /// Takes the draft's ops, unless what its aliases stand for would pass a limit: that error is the main parser's to give.
    fn adopt(&mut self, Draft { ir, deferred, progress }: Draft, block: Block) {
        if self.catch_up(progress) {
            let shift = self.ir.append(ir, block);
            self.deferred.extend(deferred.into_iter().map(|(target, alias)| match target {
                Located::Op(op) => (Located::Op(shift.op(op)), alias),
                Located::Argument(value) => (Located::Argument(shift.value(value)), alias),
            }));
        }
    }
}

/// Cuts the text from `start` on at names that start a line and are indented like the line of `start`.
fn cut(text: &str, start: usize) -> Vec<Piece> {
    let text = text.as_bytes();
    let line = &text[memchr::memrchr(b'\n', &text[..start]).map_or(0, |at| at + 1)..start];
    let indent = &line[..line.len() - line.trim_ascii_start().len()];
    let mut starts = vec![start];
    while let Some(next) = next_op_start(text, starts[starts.len() - 1] + PIECE_BYTES, indent) {
        starts.push(next);
    }
    let at = |index: usize| starts.get(index).copied().unwrap_or(text.len());
    (0..starts.len())
        .map(|index| Piece { start: at(index), end: at(index + 1), horizon: at(index + 2) })
        .collect()
}

/// The first name or string after `from` that has exactly `indent` before it on its line.
fn next_op_start(text: &[u8], from: usize, indent: &[u8]) -> Option<usize> {
    for newline in memchr::memchr_iter(b'\n', text.get(from..)?) {
        let line = &text[from + newline + 1..];
        if let Some(rest @ [b'a'..=b'z' | b'A'..=b'Z' | b'"', ..]) = line.strip_prefix(indent) {
            return Some(text.len() - rest.len());
        }
    }
    None
}
