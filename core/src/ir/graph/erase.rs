//! Erasing, which never leaves a use of something that is gone.
//!
//! It first gathers all that would go, then checks that nothing else uses any of it, and only then changes the IR.

use rustc_hash::FxHashSet;

use super::storage::ERASED;
use super::{Block, Ir, Op, Region, Value};
use crate::ir::Result;
use crate::message;

/// Parts of the IR, with all that lies within them.
pub(super) struct Contents {
    pub(super) ops: Vec<Op>,
    pub(super) blocks: Vec<Block>,
    pub(super) regions: Vec<Region>,
}

impl Op {
    /// Erases it and all within it.
    ///
    /// # Errors
    /// If something outside still uses a value or a block that would go. Nothing is changed then.
    pub fn erase(self, ir: &mut Ir) -> Result {
        if self.regions(ir).is_empty() && !self.is_used(ir) {
            ir.release(self);
            return Ok(());
        }
        ir.erase_together(&[self], &[])
    }

    /// Makes the uses of its results uses of `values`, and erases it.
    ///
    /// # Errors
    /// If the counts differ, or it can't be erased, as when it defines one of `values`. Nothing is changed then.
    pub fn replace_with(self, ir: &mut Ir, values: &[Value]) -> Result {
        let count = self.results(ir).len();
        if count != values.len() {
            let message = message!("has {count} results, and can't be replaced by {} values", values.len());
            return Err(self.error(ir, message));
        }
        ir.atomically(|ir| {
            for (index, &value) in values.iter().enumerate() {
                self.results(ir)[index].replace_uses(ir, value);
            }
            self.erase(ir)
        })
    }
}

impl Block {
    /// Erases it and all within it.
    ///
    /// # Errors
    /// If something outside still branches to it or uses a value that would go. Nothing is changed then.
    pub fn erase(self, ir: &mut Ir) -> Result {
        ir.erase_together(&[], &[self])
    }
}

impl Region {
    /// Erases a region that only held blocks on their way, so that compaction does not keep it.
    pub(crate) fn erase_if_empty(self, ir: &mut Ir) {
        if self.is_empty(ir) && self.parent(ir).is_none() {
            ir.region_mut(self).erased = true;
        }
    }
}

impl Ir {
    /// Erases `ops` and `blocks`, which may use each other, and all within them.
    ///
    /// # Errors
    /// If something else still uses a value or a block that would go. Nothing is changed then.
    pub fn erase_together(&mut self, ops: &[Op], blocks: &[Block]) -> Result {
        let Contents { ops, blocks, regions } = self.contents_of(ops, blocks);
        self.erase_all(&ops, &blocks, &regions)
    }

    /// Erases `blocks` and all within them, which nothing else is known to use.
    pub(super) fn erase_unused(&mut self, blocks: &[Block]) {
        let Contents { ops, blocks, regions } = self.contents_of(&[], blocks);
        self.release_all(&ops, &blocks, &regions);
    }

    /// `ops`, `blocks` and all within them.
    pub(super) fn contents_of(&self, ops: &[Op], blocks: &[Block]) -> Contents {
        let mut roots = ops.to_vec();
        for block in blocks {
            roots.extend(block.ops(self));
        }
        let mut ops = Vec::new();
        let mut blocks = blocks.to_vec();
        let mut regions = Vec::new();
        for root in roots {
            for op in root.walk(self) {
                ops.push(op);
                regions.extend_from_slice(op.regions(self));
                blocks.extend(op.blocks(self));
            }
        }
        Contents { ops, blocks, regions }
    }

    /// Erases just what is listed. Whatever else lies within that is left detached.
    pub(super) fn erase_all(&mut self, ops: &[Op], blocks: &[Block], regions: &[Region]) -> Result {
        self.check_unused_elsewhere(ops, blocks)?;
        self.release_all(ops, blocks, regions);
        Ok(())
    }

    fn release_all(&mut self, ops: &[Op], blocks: &[Block], regions: &[Region]) {
        for &op in ops {
            if !op.is_erased(self) {
                self.release(op);
            }
        }
        for &block in blocks {
            if block.is_erased(self) {
                continue;
            }
            while let Some(survivor) = block.first_op(self) {
                survivor.unlink(self);
            }
            block.unlink(self);
            for argument in &self.argument_lists[self.blocks[block.index()].arguments] {
                self.values[argument.index()].source = ERASED;
            }
            self.block_mut(block).erased = true;
        }
        for &region in regions {
            while let Some(survivor) = self.regions[region.index()].first {
                survivor.unlink(self);
            }
            self.regions[region.index()].erased = true;
        }
    }

    fn check_unused_elsewhere(&self, ops: &[Op], blocks: &[Block]) -> Result {
        let going: FxHashSet<Op> = ops.iter().copied().collect();
        let check = |user: Op, what: &str| match going.contains(&user) {
            true => Ok(()),
            false => Err(user.error(self, message!("still uses a {what} that was to be erased"))),
        };
        let results = ops.iter().map(|op| op.results(self));
        for values in results.chain(blocks.iter().map(|block| block.arguments(self))) {
            values
                .iter()
                .try_for_each(|value| value.users(self).try_for_each(|user| check(user, "value")))?;
        }
        blocks.iter().try_for_each(|block| block.uses(self).try_for_each(|branch| check(branch.op, "block")))
    }

    /// Erases `op` alone, whatever it holds and whoever uses it.
    fn release(&mut self, op: Op) {
        if let Some(parent) = op.parent_region(self).and_then(|region| region.parent(self)) {
            self.touch(parent);
        }
        op.unlink(self);
        let data = self.op_data(op).clone();
        let extra = *self.extra(op);
        self.touch_definitions(data.operands);
        self.operands.remove(data.operands);
        self.successors.remove(extra.successors);
        self.values[data.results.range()].iter_mut().for_each(|value| value.source = ERASED);
        for region in &self.region_lists[extra.regions] {
            self.regions[region.index()].parent = None;
        }
        self.op_mut(op).kind = ERASED;
    }
}
