//! Regions, blocks and their arguments.

use smallvec::SmallVec;

use super::OpPrinter;
use crate::ir::{Block, NamedAttr, Op, Region, Value};
use crate::support::stack::deeper;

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
        if self.is_aside {
            return self.write("{}");
        }
        if self.options.skip_regions {
            return self.write("{...}");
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

    #[inline]
    fn blocks(&mut self, region: Region, style: RegionStyle) {
        let ir = self.ir;
        let Some(entry) = region.entry(ir) else { return };
        if style.entry_arguments && (!entry.arguments(ir).is_empty() || self.has_given_name(entry))
            || style.empty_entry_label && entry.first_op(ir).is_none()
        {
            self.block_label(entry);
        }
        if self.options.value_users {
            self.argument_users(entry);
        }
        self.lines(entry, entry.last_op(ir).filter(|&last| !style.terminator && self.is_implied(last)));
    }

    fn has_given_name(&self, block: Block) -> bool {
        self.options.keep_names && block.given_name(self.ir).is_some()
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

    pub(super) fn block_label(&mut self, block: Block) {
        let ir = self.ir;
        self.pad();
        self.successor(block);
        if !block.arguments(ir).is_empty() {
            self.write("(");
            self.list(block.arguments(ir), |p, &argument| p.typed_argument(argument, &[]));
            self.write(")");
        }
        self.write(":");
        if self.is_collecting() {
            return;
        }
        let mut predecessors: SmallVec<[Block; 4]> = block.predecessors(ir).collect();
        // Uses are listed newest first.
        predecessors.reverse();
        predecessors.sort_unstable_by_key(|&block| self.numbering.block(block));
        match predecessors.len() {
            0 if block.prev(ir).is_none() => {}
            0 => self.write("  // no predecessors"),
            1 => self.write("  // pred: "),
            count => {
                self.write("  // ");
                self.unsigned(count as u64);
                self.write(" preds: ");
            }
        }
        self.list(&predecessors, |p, &block| p.successor(block));
        self.write("\n");
    }
}
