//! Blocks and their arguments.

use super::storage::{ARGUMENT, ArgumentData, BlockData, ERASED};
use super::transaction::Edit;
use super::{Ir, Op, Region, Use, Value};
use crate::ir::handle::handle;
use crate::ir::{Location, Result, Type};
use crate::{bail, ensure};

handle! {
    /// A list of ops, with arguments.
    Block
}

impl Block {
    /// An empty block that is in no region yet.
    pub fn new(ir: &mut Ir) -> Block {
        ir.blocks.push(BlockData::default());
        ir.successors.add_target();
        Block::at(ir.blocks.len() - 1, ir.owner)
    }

    /// Whether it has been erased. Every other method panics if so.
    pub fn is_erased(self, ir: &Ir) -> bool {
        ir.owner.check(self.owner, "block", "Ir");
        ir.blocks[self.index()].erased
    }

    /// The region that holds it.
    #[inline]
    pub fn region(self, ir: &Ir) -> Option<Region> {
        ir.block_data(self).parent
    }

    /// The op that holds it.
    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        self.region(ir)?.parent(ir)
    }

    /// Whether it is the first block of a region.
    pub fn is_entry(self, ir: &Ir) -> bool {
        self.region(ir).is_some() && self.prev(ir).is_none()
    }

    /// The block after it in its region.
    #[inline]
    pub fn next(self, ir: &Ir) -> Option<Block> {
        ir.block_data(self).next
    }

    /// The block before it in its region.
    #[inline]
    pub fn prev(self, ir: &Ir) -> Option<Block> {
        ir.block_data(self).prev
    }

    /// Its first op.
    #[inline]
    pub fn first_op(self, ir: &Ir) -> Option<Op> {
        ir.block_data(self).first
    }

    /// Its last op: in a verified block that needs one, the terminator.
    #[inline]
    #[doc(alias = "terminator")]
    pub fn last_op(self, ir: &Ir) -> Option<Op> {
        ir.block_data(self).last
    }

    /// Its ops, in order.
    #[inline]
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(self.first_op(ir), |op| op.next(ir))
    }

    /// The blocks that its last op may branch to.
    #[inline]
    pub fn successors(self, ir: &Ir) -> &[Block] {
        self.last_op(ir).map_or(&[], |op| op.successors(ir))
    }

    /// Each op that may branch to it, with the position among that op's successors.
    pub fn uses(self, ir: &Ir) -> impl Iterator<Item = Use> + Clone {
        ir.block_data(self);
        ir.successors
            .uses(self)
            .map(|(op, slot)| Use { op, index: slot - ir.extra(op).successors.start as usize })
    }

    /// The block of each use.
    pub fn predecessors(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        ir.block_data(self);
        ir.successors.uses(self).filter_map(|(op, _)| op.block(ir))
    }

    /// Makes every branch to it a branch to `new`.
    pub fn replace_uses(self, ir: &mut Ir, new: Block) {
        if self == new {
            return;
        }
        let next_use = |ir: &Ir| self.uses(ir).next();
        while let Some(Use { op, index }) = next_use(ir) {
            op.set_successor(ir, index, new);
        }
    }

    /// Its arguments.
    #[inline]
    pub fn arguments(self, ir: &Ir) -> &[Value] {
        &ir.argument_lists[ir.block_data(self).arguments]
    }

    /// The types of its arguments.
    pub fn argument_types(self, ir: &Ir) -> impl ExactSizeIterator<Item = Type> + Clone {
        self.arguments(ir).iter().map(|value| value.ty(ir))
    }

    /// Appends an argument.
    pub fn add_argument(self, ir: &mut Ir, ty: Type, location: Location) -> Value {
        self.insert_argument(ir, self.arguments(ir).len(), ty, location)
    }

    /// Inserts an argument before the one at `position`.
    ///
    /// # Panics
    /// If `position` is past the end.
    #[track_caller]
    pub fn insert_argument(self, ir: &mut Ir, position: usize, ty: Type, location: Location) -> Value {
        assert!(position <= self.arguments(ir).len(), "the block has fewer than {position} arguments");
        let value = self.new_argument(ir, ty, location);
        self.splice_arguments(ir, position..position, &[value]);
        value
    }

    /// An argument that gets its position when it is spliced in.
    pub(super) fn new_argument(self, ir: &mut Ir, ty: Type, location: Location) -> Value {
        let value = ir.new_value(ty, ARGUMENT | ir.arguments.len() as u32);
        ir.arguments.push(ArgumentData { block: self, position: 0, location });
        value
    }

    /// Erases the argument at `position`.
    ///
    /// # Errors
    /// If there is none, or it is still used.
    pub fn erase_argument(self, ir: &mut Ir, position: usize) -> Result {
        let Some(&value) = self.arguments(ir).get(position) else {
            bail!("the block has no argument #{position}")
        };
        ensure!(!value.is_used(ir), "can't erase block argument #{position}, which is still used");
        self.splice_arguments(ir, position..position + 1, &[]);
        ir.value_mut(value).source = ERASED;
        Ok(())
    }

    pub(super) fn splice_arguments(self, ir: &mut Ir, range: std::ops::Range<usize>, values: &[Value]) {
        ir.log(Edit::BlockChanged(self));
        let span =
            ir.argument_lists.splice(self.index(), ir.block_data(self).arguments, range.clone(), values);
        ir.block_mut(self).arguments = span;
        for (position, value) in ir.argument_lists[span].iter().enumerate().skip(range.start) {
            ir.arguments[(ir.values[value.index()].source & !ARGUMENT) as usize].position = position as u32;
        }
    }
}
