//! Taking back a change that failed halfway, so that it loses no IR.
//!
//! Slots are never reused, so what a transaction created is whatever lies past the lengths that the arenas had when
//! it began. For everything else there is a log of [`Edit`]s, which is kept only while a transaction is open.
//! Transactions nest, and share that log: an inner one that commits leaves its edits to the outer one.
//!
//! Aborting puts back the ops and blocks that were moved and the operands that were replaced, and erases what is
//! new. It does not revive what was erased, nor restore attributes, types or the lengths of lists. Those edits stay
//! in the log, so that a caller can find out that they were made.

use rustc_hash::FxHashMap;

use super::{Block, Definition, InsertPoint, Ir, Op, Region, Value};
use crate::ir::Result;

/// How far each arena had grown at some moment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Checkpoint {
    ops: usize,
    blocks: usize,
    regions: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Edit {
    /// The op was moved or erased. It stood in `block`, before `next`.
    OpMoved {
        op: Op,
        block: Option<Block>,
        next: Option<Op>,
    },
    /// The block was moved or erased. It stood in `region`, before `next`.
    BlockMoved {
        block: Block,
        region: Option<Region>,
        next: Option<Block>,
    },
    OperandReplaced {
        op: Op,
        index: usize,
        old: Value,
    },
    /// Any other change to an op or its results.
    OpChanged(Op),
    /// Any other change to a block or its arguments.
    BlockChanged(Block),
}

#[must_use = "end it with `Ir::commit` or `Ir::abort`"]
pub(crate) struct Transaction {
    start: Checkpoint,
    /// Where its edits start in the log; `None` if it is the outermost one.
    first_edit: Option<usize>,
}

impl Ir {
    /// Runs `work` in a transaction, which is aborted if that fails.
    pub(crate) fn atomically<T>(&mut self, work: impl FnOnce(&mut Ir) -> Result<T>) -> Result<T> {
        let transaction = self.begin();
        let outcome = work(self);
        if outcome.is_ok() {
            self.commit(transaction);
        } else {
            self.abort(transaction);
        }
        outcome
    }

    #[inline]
    pub(crate) fn begin(&mut self) -> Transaction {
        let first_edit = self.edits.as_ref().map(Vec::len);
        self.edits.get_or_insert_default();
        Transaction { start: self.checkpoint(), first_edit }
    }

    #[inline]
    pub(crate) fn commit(&mut self, transaction: Transaction) {
        if transaction.first_edit.is_none() {
            self.edits = None;
        }
    }

    pub(crate) fn abort(&mut self, transaction: Transaction) {
        // With the log taken out, undoing is not logged in its turn.
        let mut log = self.edits.take().unwrap_or_default();
        let edits = log.split_off(transaction.first_edit.unwrap_or(0));
        let mut successors_of_erased = FxHashMap::default();
        for &edit in edits.iter().rev() {
            if !self.undo(edit, &mut successors_of_erased) {
                log.push(edit);
            }
        }
        self.roll_back(transaction.start);
        if transaction.first_edit.is_some() {
            self.edits = Some(log);
        }
    }

    /// Whether `transaction` has changed anything that it did not create.
    pub(crate) fn has_changed_older(&self, transaction: &Transaction) -> bool {
        self.edits_of(transaction).iter().any(|edit| match *edit {
            Edit::OpMoved { op, .. } | Edit::OperandReplaced { op, .. } | Edit::OpChanged(op) => {
                op.index() < transaction.start.ops
            }
            Edit::BlockMoved { block, .. } | Edit::BlockChanged(block) => {
                block.index() < transaction.start.blocks
            }
        })
    }

    /// The gap that `op` left when `transaction` first moved it, if it did.
    pub(crate) fn place_left_by(&self, op: Op, transaction: &Transaction) -> Option<InsertPoint> {
        let mut home = None;
        // The op that follows the gap may have left too, and so on.
        let mut follower = Some(op);
        for edit in self.edits_of(transaction) {
            if let Edit::OpMoved { op: moved, block, next } = *edit
                && Some(moved) == follower
            {
                home = home.or(block);
                follower = next;
            }
        }
        Some(follower.map_or(InsertPoint::End(home?), InsertPoint::Before))
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { ops: self.ops.len(), blocks: self.blocks.len(), regions: self.regions.len() }
    }

    /// Erases what was created since `checkpoint`. Older ops that were moved into it are left detached. If an
    /// older op was made to use something new, the new things stay.
    pub(crate) fn roll_back(&mut self, checkpoint: Checkpoint) {
        if checkpoint == self.checkpoint() {
            return;
        }
        let ops: Vec<Op> = (checkpoint.ops..self.ops.len())
            .map(|index| Op::at(index, self.owner))
            .filter(|op| !op.is_erased(self))
            .collect();
        let blocks: Vec<Block> = (checkpoint.blocks..self.blocks.len())
            .map(|index| Block::at(index, self.owner))
            .filter(|block| !block.is_erased(self))
            .collect();
        let regions: Vec<Region> = (checkpoint.regions..self.regions.len())
            .filter(|&index| !self.regions[index].erased)
            .map(|index| Region::at(index, self.owner))
            .collect();
        let _still_used = self.erase_all(&ops, &blocks, &regions);
    }

    #[inline]
    pub(super) fn log(&mut self, edit: Edit) {
        self.edit_count += 1;
        if let Some(edits) = &mut self.edits {
            edits.push(edit);
        }
    }

    pub(super) fn log_change_of(&mut self, value: Value) {
        match value.definition(self) {
            Definition::Result(op, _) => self.log(Edit::OpChanged(op)),
            Definition::Argument(block, _) => self.log(Edit::BlockChanged(block)),
            Definition::Pending => {}
        }
    }

    pub(super) fn edits_of(&self, transaction: &Transaction) -> &[Edit] {
        &self.edits.as_deref().unwrap_or_default()[transaction.first_edit.unwrap_or(0)..]
    }

    /// Says whether `edit` could be undone. An op that stood before an erased one goes before what followed that,
    /// which `successors_of_erased` remembers.
    fn undo(&mut self, edit: Edit, successors_of_erased: &mut FxHashMap<Op, Option<Op>>) -> bool {
        match edit {
            Edit::OpMoved { op, block, next } => {
                let next = next.and_then(|next| *successors_of_erased.get(&next).unwrap_or(&Some(next)));
                if op.is_erased(self) {
                    successors_of_erased.entry(op).insert_entry(next);
                    return false;
                }
                self.put_op_back(op, block, next)
            }
            Edit::BlockMoved { block, region, next } => self.put_block_back(block, region, next),
            Edit::OperandReplaced { op, index, old } => {
                let is_possible =
                    !op.is_erased(self) && !old.is_erased(self) && index < op.operands(self).len();
                if is_possible {
                    op.set_operand(self, index, old);
                }
                is_possible
            }
            Edit::OpChanged(_) | Edit::BlockChanged(_) => false,
        }
    }

    fn put_op_back(&mut self, op: Op, block: Option<Block>, next: Option<Op>) -> bool {
        let point = match (block, next) {
            (None, _) => InsertPoint::Detached,
            (Some(block), _) if block.is_erased(self) || op.holds_block(self, block) => return false,
            (_, Some(next)) if !next.is_erased(self) && next.block(self) == block => {
                InsertPoint::Before(next)
            }
            (Some(block), _) => InsertPoint::End(block),
        };
        op.move_to(self, point);
        true
    }

    fn put_block_back(&mut self, block: Block, region: Option<Region>, next: Option<Block>) -> bool {
        if block.is_erased(self) {
            return false;
        }
        match (region, next) {
            (None, _) => block.unlink(self),
            (Some(region), _) if self.regions[region.index()].erased || block.holds_region(self, region) => {
                return false;
            }
            (_, Some(next)) if !next.is_erased(self) && next.region(self) == region => {
                block.move_before(self, next);
            }
            (Some(region), _) => block.move_to_end(self, region),
        }
        true
    }
}
