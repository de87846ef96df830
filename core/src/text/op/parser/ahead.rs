//! Reading a long region on several threads: the functions of a module, or the ops and blocks of one function. This is
//! the whole protocol.
//!
//! 1. **Cut.** Once a region has gone on for a while, the main parser cuts the rest of the text into pieces. It cuts at
//!    lines that are indented like the present op, which is only a guess at where the region's ops start.
//! 2. **Draft.** A helper reads a piece with a fork of the parser (`parser/fork.rs`), into an `Ir` of its own. It shares the
//!    context, so types and attributes need no translation. A value or a block from outside the piece gets a stand-in, as
//!    one does that is defined further down. The helper gives up at any error or warning, at anything that is numbered
//!    through the file (`distinct`, resources), and if an op's own code asks where a stand-in comes from.
//! 3. **Adopt.** The main parser takes the pieces in order (`support/threads.rs`). If it stands exactly where a draft starts,
//!    the guess was right: it appends the draft's `Ir` to its own (`ir/graph/append.rs`), links the draft's names with those
//!    that it has (`link.rs`), and skips that text.
//! 4. **Fall back.** Whatever text no draft covers, the main parser reads itself. It stops taking pieces where the region
//!    ends. Names that can't be linked mean an error in the text: then one thread reads it all again, to find the first.
//!
//! So the IR, the order of its uses and all diagnostics are those of one thread, and a wrong guess costs only time.

use std::ops::ControlFlow;

use super::link::DraftNames;
use super::operation::Located;
use super::{OpParser, Scope};
use crate::ir::{Block, Ir, Region, Result};
use crate::support::threads;
use crate::text::lexer::TokenKind;
use crate::text::{DeferredLocation, Progress};

/// About how much text makes one piece: enough to outweigh handing it over.
const PIECE_BYTES: usize = 1 << 15;
/// A very long text has pieces up to four times as large, so as to have no more than this many. That saves 3 % on SQLite.
const USUAL_PIECES: usize = 256;
/// Fewer pieces are left to one thread.
const MIN_PIECES: usize = 4;
/// How often a parser looks for pieces. Each look may cost a scan of the rest of the text.
pub(super) const MAX_ATTEMPTS: usize = 8;

/// Where the ops go that are read next.
pub(super) struct Destination {
    /// There is none at the top of a file, which has no labels.
    region: Option<Region>,
    block: Block,
    /// From which offset on the region is long enough to be cut.
    next_attempt: usize,
}

#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    end: usize,
    /// How far its reader may look, so that a wrong guess wastes little.
    horizon: usize,
}

struct Draft {
    /// Its first block holds the ops before the first label.
    ir: Ir,
    /// Its region holds the blocks that have labels, and its block is the one that the text goes on with.
    end: Destination,
    names: DraftNames,
    deferred: Vec<(Located, DeferredLocation)>,
    progress: Progress,
}

impl OpParser<'_> {
    /// For a region whose first op is next.
    pub(super) fn destination(&self, region: Option<Region>, block: Block) -> Destination {
        Destination { region, block, next_attempt: self.token.start + PIECE_BYTES }
    }

    /// Reads one op or label, or many.
    #[inline]
    pub(super) fn items(&mut self, to: &mut Destination) -> Result {
        if self.attempts_left > 0 && self.token.start >= to.next_attempt && self.is_at_op() {
            self.attempt(to)
        } else {
            self.item(to)
        }
    }

    #[inline]
    fn item(&mut self, to: &mut Destination) -> Result {
        match to.region {
            Some(region) if self.at(TokenKind::Caret) => to.block = self.block_label(region)?,
            _ => self.operation(to.block)?,
        }
        Ok(())
    }

    fn is_at_op(&self) -> bool {
        matches!(self.token.kind, TokenKind::Percent | TokenKind::Bare | TokenKind::String)
    }

    fn is_at_item(&self, to: &Destination) -> bool {
        self.is_at_op() || (self.at(TokenKind::Caret) && to.region.is_some())
    }

    #[inline(never)]
    fn attempt(&mut self, to: &mut Destination) -> Result {
        self.attempts_left -= 1;
        let is_long = self.text.len() - self.token.start >= MIN_PIECES * PIECE_BYTES;
        let pieces =
            if is_long && self.ir.may_share() { cut(self.text, self.token.start) } else { Vec::new() };
        if pieces.len() < MIN_PIECES {
            to.next_attempt = usize::MAX;
            return self.item(to);
        }
        // No region within a piece is shared out in its turn.
        let attempts_left = std::mem::take(&mut self.attempts_left);
        let outcome = self.read_pieces(&pieces, to);
        self.attempts_left = attempts_left;
        to.next_attempt = self.token.start + PIECE_BYTES;
        outcome
    }

    fn read_pieces(&mut self, pieces: &[Piece], to: &mut Destination) -> Result {
        let cx = self.context();
        let model = self.fork();
        let text = self.text;
        let depth = self.blocks.len();
        let has_labels = to.region.is_some();
        let default_dialect = self.default_dialect;
        let mut scratch: Vec<Ir> = (0..threads::count()).map(|_| Ir::new(cx)).collect();
        let workers = scratch.iter_mut().map(|ir| {
            let mut p = OpParser { default_dialect, ..OpParser::new(model.fork(), ir, text) };
            move |piece| p.draft(piece, depth, has_labels)
        });
        let mut outcome = Ok(());
        threads::share(pieces, workers, |piece, draft| {
            if let Some(draft) = draft.flatten().filter(|_| self.token.start == piece.start) {
                outcome = self.adopt(draft, to);
            }
            if outcome.is_ok() {
                outcome = self.read_up_to(piece.end, to);
            }
            if outcome.is_ok() && self.is_at_item(to) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        outcome
    }

    fn read_up_to(&mut self, end: usize, to: &mut Destination) -> Result {
        while self.token.start < end && self.is_at_item(to) {
            self.item(to)?;
        }
        Ok(())
    }

    /// Reads `piece` as a part of a region that lies `depth` deep.
    fn draft(&mut self, piece: Piece, depth: usize, has_labels: bool) -> Option<Draft> {
        self.restart(piece.start..piece.horizon);
        self.blocks = (0..depth).map(|_| Scope::new(self.text)).collect();
        self.nested_names = Some(Vec::new());
        let block = Block::new(self.ir);
        let region = has_labels.then(|| Region::new(self.ir));
        let mut end = self.destination(region, block);
        let outcome = self.read_up_to(piece.end, &mut end);

        let ir = std::mem::replace(self.ir, Ir::new(self.parser.context()));
        let names = self.take_names();
        let deferred = std::mem::take(&mut self.deferred);
        let is_sound = outcome.is_ok() && self.token.start <= piece.end && !ir.has_inspected_stand_in();
        let progress = self.progress().filter(|_| is_sound)?;
        Some(Draft { ir, end, names, deferred, progress })
    }

    /// Takes the draft's ops, unless what its aliases stand for would pass a limit: that error is the main parser's to give.
    fn adopt(&mut self, Draft { ir, end, names, deferred, progress }: Draft, to: &mut Destination) -> Result {
        if !self.catch_up(progress) {
            return Ok(());
        }
        let shift = self.ir.append(ir, to.block);
        if let (Some(drafted), Some(region)) = (end.region, to.region) {
            let drafted = shift.region(drafted);
            drafted.move_blocks_to(self.ir, region);
            drafted.erase_if_empty(self.ir);
        }
        to.block = shift.block(end.block);
        self.deferred.extend(deferred.into_iter().map(|(target, alias)| match target {
            Located::Op(op) => (Located::Op(shift.op(op)), alias),
            Located::Argument(value) => (Located::Argument(shift.value(value)), alias),
        }));
        let linked = self.link(names, shift);
        self.needs_one_thread |= linked.is_err();
        linked
    }
}

/// Cuts the text from `start` on at ops that start a line and are indented like the line of `start`.
fn cut(text: &str, start: usize) -> Vec<Piece> {
    let text = text.as_bytes();
    let line = &text[memchr::memrchr(b'\n', &text[..start]).map_or(0, |at| at + 1)..start];
    let indent = &line[..line.len() - line.trim_ascii_start().len()];
    let piece_bytes = (text.len() / USUAL_PIECES).clamp(PIECE_BYTES, 4 * PIECE_BYTES);
    let mut starts = vec![start];
    while let Some(next) = next_op_start(text, starts[starts.len() - 1] + piece_bytes, indent) {
        starts.push(next);
    }
    let at = |index: usize| starts.get(index).copied().unwrap_or(text.len());
    (0..starts.len())
        .map(|index| Piece { start: at(index), end: at(index + 1), horizon: at(index + 2) })
        .collect()
}

/// The first name, string or value after `from` that has exactly `indent` before it on its line.
fn next_op_start(text: &[u8], from: usize, indent: &[u8]) -> Option<usize> {
    for newline in memchr::memchr_iter(b'\n', text.get(from..)?) {
        let line = &text[from + newline + 1..];
        if let Some(rest @ [b'a'..=b'z' | b'A'..=b'Z' | b'"' | b'%', ..]) = line.strip_prefix(indent) {
            return Some(text.len() - rest.len());
        }
    }
    None
}
