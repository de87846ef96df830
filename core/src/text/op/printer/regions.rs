//! Regions, blocks and their arguments.

use smallvec::SmallVec;

use super::OpPrinter;
use crate::ir::stack::deeper;
use crate::ir::{Block, NamedAttr, Op, Region, Value, parallel};

/// How much text gathers before it goes to the sink.
const PIECE: usize = 1 << 16;

/// What of a region is left out, because the op's own syntax says it or the parser supplies it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegionStyle {
    entry_arguments: bool,
    empty_entry_label: bool,
    terminator: bool,
}

impl RegionStyle {
    /// Nothing is left out.
    pub const FULL: RegionStyle =
        RegionStyle { entry_arguments: true, empty_entry_label: true, terminator: true };

    /// The entry block has no label: the op's syntax has named its arguments.
    pub const UNLABELLED: RegionStyle =
        RegionStyle { entry_arguments: false, empty_entry_label: false, terminator: true };

    /// Also leaves out the op's implicit terminator, where that carries nothing.
    #[must_use]
    pub const fn without_implicit_terminator(self) -> RegionStyle {
        RegionStyle { terminator: false, ..self }
    }

    /// Also leaves out the label of an empty entry block, which the parser supplies.
    #[must_use]
    pub const fn without_empty_label(self) -> RegionStyle {
        RegionStyle { empty_entry_label: false, ..self }
    }
}

impl OpPrinter<'_> {
    /// Writes `{ … }`.
    pub fn region(&mut self, region: Region, style: RegionStyle) {
        if self.gave_up {
            return;
        }
        self.write("{\n");
        self.depth += 1;
        deeper(self.depth, || self.blocks(region, style));
        self.depth -= 1;
        self.pad();
        self.write("}");
    }

    /// Writes `%name: type`, then `attrs` and the location if there are any to write.
    pub fn typed_argument(&mut self, argument: Value, attrs: &[NamedAttr]) {
        let ir = self.ir;
        self.operand(argument);
        self.write(": ");
        self.ty(argument.ty(ir));
        // As in MLIR, these use an alias that there is, but ask for none.
        if !attrs.is_empty() && !self.is_collecting() {
            self.write(" ");
            self.attr_dict(attrs.iter().copied());
        }
        self.argument_location(argument.location(ir));
    }

    fn blocks(&mut self, region: Region, style: RegionStyle) {
        let ir = self.ir;
        for block in region.blocks(ir) {
            let is_entry = block.prev(ir).is_none();
            if !is_entry
                || style.entry_arguments && !block.arguments(ir).is_empty()
                || style.empty_entry_label && block.first_op(ir).is_none()
            {
                self.block_label(block, is_entry);
            }
            let implied =
                block.last_op(ir).filter(|&last| !style.terminator && is_entry && self.is_implied(last));
            self.indent += 2;
            let ops = block.ops(ir).filter(|&op| Some(op) != implied);
            let is_large = block
                .first_op(ir)
                .zip(block.last_op(ir))
                .is_some_and(|(first, last)| ir.is_worth_sharing(first, last));
            if is_large && self.is_alone && !self.is_collecting() {
                self.lines_in_parallel(&ops.collect::<Vec<_>>());
            } else {
                ops.for_each(|op| self.line(op));
            }
            self.indent -= 2;
        }
    }

    #[inline]
    fn line(&mut self, op: Op) {
        self.pad();
        self.operation(op);
        self.write("\n");
        if self.out.len() >= PIECE {
            self.flush();
        }
    }

    fn lines_in_parallel(&mut self, ops: &[Op]) {
        let (model, ir, numbering) = (self.fork(), self.ir, self.numbering);
        let (generic, op, default_dialect, indent, depth) =
            (self.generic, self.op, self.default_dialect, self.indent, self.depth);
        let new_worker = || {
            let printer = model.fork();
            let mut p = OpPrinter {
                default_dialect,
                indent,
                depth,
                is_alone: false,
                ..OpPrinter::new(printer, ir, numbering, generic, op)
            };
            move |piece: &[Op]| {
                piece.iter().for_each(|&op| p.line(op));
                p.take_independent_text()
            }
        };
        self.is_alone = false;
        parallel::share(ir, ops, new_worker, |(piece, done)| match done.flatten() {
            Some(text) => {
                self.out.extend(text);
                self.flush();
            }
            None => piece.iter().for_each(|&op| self.line(op)),
        });
        self.is_alone = true;
    }

    /// Whether the parser would make exactly `last` if it were left out.
    fn is_implied(&self, last: Op) -> bool {
        let ir = self.ir;
        let is_bare = |region: &Region| {
            region.blocks(ir).all(|block| block.first_op(ir).is_none() && block.arguments(ir).is_empty())
        };
        let implicit = self.op.info(ir).and_then(|info| info.implicit_terminator);
        implicit.zip(last.def(ir)).is_some_and(|(implicit, def)| std::ptr::eq(implicit.0(), def))
            && last.operands(ir).is_empty()
            && last.results(ir).is_empty()
            && last.discardable_attrs(ir).is_empty()
            && last.inherent_attrs(ir).next().is_none()
            && last.regions(ir).iter().all(is_bare)
    }

    fn block_label(&mut self, block: Block, is_entry: bool) {
        let ir = self.ir;
        self.pad();
        self.successor(block);
        if !block.arguments(ir).is_empty() {
            self.write("(");
            self.list(block.arguments(ir), |p, &argument| p.typed_argument(argument, &[]));
            self.write(")");
        }
        self.write(":");
        let mut predecessors: SmallVec<[Block; 4]> = block.predecessors(ir).collect();
        predecessors.sort_by_key(|&block| self.numbering.block(block));
        match predecessors.len() {
            0 if is_entry => {}
            0 => self.write("  // no predecessors"),
            1 => self.write("  // pred: "),
            count => {
                self.write("  // ");
                self.unsigned(count as u64);
                self.write(" preds: ");
            }
        }
        self.list(predecessors, |p, block| p.successor(block));
        self.write("\n");
    }

    /// Hands the text so far to the sink. After a failure, the rest is dropped.
    pub(super) fn flush(&mut self) {
        let Some(sink) = self.sink.as_mut().filter(|_| !self.printer.is_collecting()) else { return };
        if self.failure.is_none() {
            self.failure = sink.write_all(&self.printer.out).err();
        }
        self.flushed += self.printer.out.len();
        self.printer.out.clear();
    }
}
