//! The lines of a region, on one thread or on several.
//!
//! Names and aliases are settled beforehand, so most lines can be written in any order. A helper drafts a run of them, and
//! leaves a gap for each line whose text depends on the lines before it. The main printer fills those in at their turn.

use std::ops::ControlFlow;

use super::OpPrinter;
use crate::ir::parallel::{self, Piece};
use crate::ir::{Block, Ir, Op};

/// How much text gathers before it goes to the sink.
const FLUSH_BYTES: usize = 1 << 16;

/// What starts a line.
#[derive(Clone, Copy)]
enum Line {
    Label(Block),
    Op(Op),
}

impl Line {
    #[inline]
    fn next(self, ir: &Ir) -> Option<Line> {
        match self {
            Line::Label(block) => {
                block.first_op(ir).map(Line::Op).or_else(|| block.next(ir).map(Line::Label))
            }
            Line::Op(op) => op.next(ir).map(Line::Op).or_else(|| op.block(ir)?.next(ir).map(Line::Label)),
        }
    }

    #[inline]
    fn op(self) -> Option<Op> {
        if let Line::Op(op) = self { Some(op) } else { None }
    }

    /// It and those after it in the region, but for the op `left_out`.
    #[inline]
    fn onwards(self, left_out: Option<Op>, ir: &Ir) -> impl Iterator<Item = Line> {
        std::iter::successors(Some(self), |line| line.next(ir))
            .filter(move |line| left_out.is_none() || line.op() != left_out)
    }
}

/// Lines that were written ahead of their turn.
struct Draft {
    text: Vec<u8>,
    /// The lines that depend on the text before them, each with the place where it is missing.
    gaps: Vec<(usize, Line)>,
}

impl OpPrinter<'_> {
    /// Writes all that follows the label of `entry` in its region, but for the op `left_out`.
    #[inline]
    pub(super) fn lines(&mut self, entry: Block, left_out: Option<Op>) {
        let ir = self.ir;
        let Some(first) = Line::Label(entry).next(ir) else { return };
        let lines = first.onwards(left_out, ir);
        let last = || entry.region(ir)?.last_block(ir)?.last_op(ir);
        let is_large =
            || first.op().zip(last()).is_some_and(|(first, last)| ir.is_worth_sharing(first, last));
        if self.is_alone && !self.is_collecting() && is_large() {
            self.pieces(&parallel::cut(ir, lines.map(|line| (line, line.op()))), left_out);
        } else {
            lines.for_each(|line| self.line(line));
        }
    }

    #[inline]
    fn line(&mut self, line: Line) {
        match line {
            Line::Label(block) => {
                self.block_label(block);
                if self.options.value_users {
                    self.argument_users(block);
                }
            }
            Line::Op(op) if self.alias_users.as_ref().is_some_and(|users| !self.may_add_alias(op, users)) => {
            }
            Line::Op(op) => {
                self.indent += 2;
                self.pad();
                self.operation(op);
                if self.options.value_users {
                    self.result_users(op);
                }
                self.write("\n");
                self.indent -= 2;
            }
        }
        if self.out.len() >= FLUSH_BYTES {
            self.flush();
        }
    }

    fn pieces(&mut self, pieces: &[Piece<Line>], left_out: Option<Op>) {
        let model = self.fork();
        let ir = self.ir;
        let numbering = self.numbering;
        let generic = self.generic;
        let op = self.op;
        let default_dialect = self.default_dialect;
        let indent = self.indent;
        let depth = self.depth;
        let lines = move |(first, count): Piece<Line>| first.onwards(left_out, ir).take(count);
        let workers = std::iter::repeat_with(|| {
            let fresh = OpPrinter::new(model.fork(), ir, numbering, generic, op);
            let mut p = OpPrinter { default_dialect, indent, depth, is_alone: false, ..fresh };
            move |piece| p.draft(lines(piece))
        });
        // One piece starts no thread, so a large region within it still may.
        self.is_alone = pieces.len() == 1;
        parallel::share(pieces, workers, |piece, draft| {
            match draft {
                Some(draft) => self.complete(draft),
                None => lines(piece).for_each(|line| self.line(line)),
            }
            if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.is_alone = true;
    }

    fn draft(&mut self, lines: impl Iterator<Item = Line>) -> Draft {
        let mut gaps = Vec::new();
        for line in lines {
            let start = self.out.len();
            let ordered_uses = self.ordered_uses;
            self.line(line);
            if self.ordered_uses != ordered_uses {
                self.out.truncate(start);
                gaps.push((start, line));
            }
        }
        let next = Vec::with_capacity(self.out.len() + self.out.len() / 4);
        Draft { text: std::mem::replace(&mut self.out, next), gaps }
    }

    fn complete(&mut self, Draft { text, gaps }: Draft) {
        let mut written = 0;
        for (gap, line) in gaps {
            self.out.extend_from_slice(&text[written..gap]);
            self.line(line);
            written = gap;
        }
        self.flush();
        self.send(&text[written..]);
    }

    /// Hands the text so far to the sink, if there is one.
    pub(super) fn flush(&mut self) {
        if self.sink.is_some() && !self.is_collecting() {
            let mut text = std::mem::take(&mut self.out);
            self.send(&text);
            text.clear();
            self.out = text;
        }
    }

    /// After a failure, the rest is dropped.
    fn send(&mut self, text: &[u8]) {
        if let Some(sink) = self.sink.as_mut().filter(|_| self.failure.is_none()) {
            self.failure = sink.write_all(text).err();
        }
        self.flushed += text.len();
    }
}
