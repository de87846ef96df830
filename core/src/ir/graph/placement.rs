//! Moving ops and blocks.
//!
//! Something that was moved into itself would be cut off from the rest of the IR, and a walk over it would never end.
//! So each move checks its destination before it changes anything, and one that panics leaves all as it was.

use super::transaction::Edit;
use super::{Block, Ir, Op, Region};

/// A place for an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertPoint {
    /// In no block.
    Detached,
    /// Right before this op, which is in a block.
    Before(Op),
    /// Right after this op, which is in a block.
    After(Op),
    /// First in this block.
    Start(Block),
    /// Last in this block.
    End(Block),
}

impl InsertPoint {
    /// The block that it lies in.
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self {
            InsertPoint::Detached => None,
            InsertPoint::Before(op) | InsertPoint::After(op) => op.block(ir),
            InsertPoint::Start(block) | InsertPoint::End(block) => Some(block),
        }
    }

    /// The op that follows it.
    fn next(self, ir: &Ir) -> Option<Op> {
        match self {
            InsertPoint::Detached | InsertPoint::End(_) => None,
            InsertPoint::Before(op) => Some(op),
            InsertPoint::After(op) => op.next(ir),
            InsertPoint::Start(block) => block.first_op(ir),
        }
    }
}

impl Op {
    /// Takes it out of its block, if any, and puts it at `point`.
    ///
    /// # Panics
    /// If `point` is beside an op that is in no block, or lies within this op.
    #[track_caller]
    pub fn move_to(self, ir: &mut Ir, point: InsertPoint) {
        let block = point.block(ir);
        assert!(
            block.is_some() || point == InsertPoint::Detached,
            "can't insert beside an op that is in no block"
        );
        assert!(!block.is_some_and(|block| self.holds_block(ir, block)), "can't move an op into itself");
        let next = point.next(ir);
        if next == Some(self) || block == self.block(ir) && next == self.next(ir) {
            return;
        }
        self.unlink(ir);
        if let Some(block) = block {
            self.link(ir, block, next);
            ir.touch(self);
        }
    }

    /// Whether `block` lies within it, at any depth.
    #[inline]
    pub(crate) fn holds_block(self, ir: &Ir, block: Block) -> bool {
        block.parent(ir).is_some_and(|parent| self.contains(ir, parent))
    }

    /// Appends an op that is in no block, and does not hold `block`.
    #[inline]
    pub(crate) fn append_to(self, ir: &mut Ir, block: Block) {
        self.link(ir, block, None);
    }

    #[inline]
    fn link(self, ir: &mut Ir, block: Block, next: Option<Op>) {
        let prev = match next {
            Some(next) => ir.op_mut(next).prev.replace(self),
            None => ir.block_mut(block).last.replace(self),
        };
        match prev {
            Some(prev) => ir.op_mut(prev).next = Some(self),
            None => ir.block_mut(block).first = Some(self),
        }
        let data = ir.op_mut(self);
        data.parent = Some(block);
        data.prev = prev;
        data.next = next;
        ir.assign_order(self);
    }

    pub(super) fn unlink(self, ir: &mut Ir) {
        let data = ir.op_mut(self);
        let block = data.parent.take();
        let prev = data.prev.take();
        let next = data.next.take();
        ir.log(Edit::OpMoved { op: self, block, next });
        let Some(block) = block else { return };
        match prev {
            Some(prev) => ir.op_mut(prev).next = next,
            None => ir.block_mut(block).first = next,
        }
        match next {
            Some(next) => ir.op_mut(next).prev = prev,
            None => ir.block_mut(block).last = prev,
        }
    }

    /// Moves it and the ops after it to a new block that follows its own.
    ///
    /// # Panics
    /// If it is in no region.
    #[track_caller]
    pub fn split_block_before(self, ir: &mut Ir) -> Block {
        let old = self.block(ir).expect("can't split at an op that is in no block");
        let new = Block::new(ir);
        new.move_after(ir, old);
        let mut next = Some(self);
        while let Some(op) = next {
            next = op.next(ir);
            op.unlink(ir);
            op.link(ir, new, None);
        }
        new
    }
}

impl Block {
    /// Makes it the last block of `region`.
    ///
    /// # Panics
    /// If `region` lies within this block.
    #[track_caller]
    pub fn move_to_end(self, ir: &mut Ir, region: Region) {
        self.link(ir, region, None);
    }

    /// Puts it right before `other`.
    ///
    /// # Panics
    /// If `other` is in no region, or lies within this block.
    #[track_caller]
    pub fn move_before(self, ir: &mut Ir, other: Block) {
        self.link(ir, other.host(ir), Some(other));
    }

    /// Puts it right after `other`.
    ///
    /// # Panics
    /// If `other` is in no region, or lies within this block.
    #[track_caller]
    pub fn move_after(self, ir: &mut Ir, other: Block) {
        self.link(ir, other.host(ir), other.next(ir));
    }

    /// Moves all its ops to `point`, in order. The block stays, empty.
    ///
    /// # Panics
    /// If `point` lies within this block, at any depth.
    #[track_caller]
    pub fn move_ops_to(self, ir: &mut Ir, mut point: InsertPoint) {
        assert!(!self.holds_point(ir, point), "can't move a block's ops into itself");
        while let Some(op) = self.first_op(ir) {
            op.move_to(ir, point);
            if point != InsertPoint::Detached {
                point = InsertPoint::After(op);
            }
        }
    }

    /// Whether `point` lies within it, at any depth.
    pub(crate) fn holds_point(self, ir: &Ir, point: InsertPoint) -> bool {
        let Some(block) = point.block(ir) else { return false };
        block == self || block.region(ir).is_some_and(|region| self.holds_region(ir, region))
    }

    /// Whether `region` lies within it, at any depth.
    pub(super) fn holds_region(self, ir: &Ir, region: Region) -> bool {
        let Some(parent) = region.parent(ir) else { return false };
        self.first_op(ir).is_some() && parent.outwards(ir, self.walk(ir)).any(|op| op.block(ir) == Some(self))
    }

    #[track_caller]
    fn host(self, ir: &Ir) -> Region {
        self.region(ir).expect("can't insert beside a block that is in no region")
    }

    #[track_caller]
    fn link(self, ir: &mut Ir, region: Region, next: Option<Block>) {
        assert!(!self.holds_region(ir, region), "can't move a block into itself");
        if next == Some(self) || Some(region) == self.region(ir) && next == self.next(ir) {
            return;
        }
        self.unlink(ir);
        let prev = match next {
            Some(next) => ir.block_mut(next).prev.replace(self),
            None => ir.region_mut(region).last.replace(self),
        };
        match prev {
            Some(prev) => ir.block_mut(prev).next = Some(self),
            None => ir.region_mut(region).first = Some(self),
        }
        let data = ir.block_mut(self);
        data.parent = Some(region);
        data.prev = prev;
        data.next = next;
    }

    pub(super) fn unlink(self, ir: &mut Ir) {
        let data = ir.block_mut(self);
        let region = data.parent.take();
        let prev = data.prev.take();
        let next = data.next.take();
        ir.log(Edit::BlockMoved { block: self, region, next });
        let Some(region) = region else { return };
        match prev {
            Some(prev) => ir.block_mut(prev).next = next,
            None => ir.region_mut(region).first = next,
        }
        match next {
            Some(next) => ir.block_mut(next).prev = prev,
            None => ir.region_mut(region).last = prev,
        }
    }
}

impl Region {
    /// Moves all its blocks to the end of `other`, in order.
    ///
    /// # Panics
    /// If `other` lies within one of the blocks.
    #[track_caller]
    pub fn move_blocks_to(self, ir: &mut Ir, other: Region) {
        if self == other {
            return;
        }
        assert!(!self.contains(ir, other), "can't move a region's blocks into itself");
        while let Some(block) = self.entry(ir) {
            block.move_to_end(ir, other);
        }
    }
}
