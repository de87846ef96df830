//! Copying a part of an `Ir`, or all that is alive in it, to a new one without gaps.
//!
//! Records keep their order and so does each list of uses, so whatever depends on either does the same in the copy.

use std::fmt;

use super::erase::Contents;
use super::storage::{ARGUMENT, ArgumentData, ERASED, PENDING};
use super::{Block, Ir, NewOp, Op, Region, Value};
use crate::ensure;
use crate::ir::{Result, SideTable};

/// The new handle of each op, block, region and value after [`Ir::compact`]. There is none for what was erased.
#[derive(Default)]
pub struct Renumbering {
    ops: SideTable<Op, Op>,
    blocks: SideTable<Block, Block>,
    regions: SideTable<Region, Region>,
    values: SideTable<Value, Value>,
}

impl fmt::Debug for Renumbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renumbering").finish_non_exhaustive()
    }
}

impl Renumbering {
    /// The new handle of `op`.
    pub fn op(&self, op: Op) -> Option<Op> {
        self.ops.get(op)
    }

    /// The new handle of `block`.
    pub fn block(&self, block: Block) -> Option<Block> {
        self.blocks.get(block)
    }

    /// The new handle of `region`.
    pub fn region(&self, region: Region) -> Option<Region> {
        self.regions.get(region)
    }

    /// The new handle of `value`.
    pub fn value(&self, value: Value) -> Option<Value> {
        self.values.get(value)
    }
}

impl Ir {
    /// Gives back the memory of all that has been erased. Everything else, in a block or not, stays as it is, under a
    /// new handle: look up those that you hold in the result, and use the old ones no more.
    ///
    /// It takes time for all slots, and for a moment memory for a second copy of what is alive. Types and attributes
    /// belong to the context, and stay.
    ///
    /// # Errors
    /// In a pass, a pattern or a builder's closure, whose callers hold handles.
    pub fn compact(&mut self) -> Result<Renumbering> {
        ensure!(
            self.journal.is_none() && self.edits.is_none() && !self.analyses.is_in_pass(),
            "can't compact the IR while a pass, a pattern or a builder is at work on it"
        );
        let live_ops = (0..self.ops.len()).filter(|&index| self.ops[index].kind != ERASED);
        let live_blocks = (0..self.blocks.len()).filter(|&index| !self.blocks[index].erased);
        let live_regions = (0..self.regions.len()).filter(|&index| !self.regions[index].erased);
        let contents = Contents {
            ops: live_ops.map(|index| Op::at(index, self.owner)).collect(),
            blocks: live_blocks.map(|index| Block::at(index, self.owner)).collect(),
            regions: live_regions.map(|index| Region::at(index, self.owner)).collect(),
        };
        let mut compact = Ir::new(self);
        let renumbering = compact.copy_from(self, &contents);
        compact.warnings = std::mem::take(&mut self.warnings);
        *self = compact;
        Ok(renumbering)
    }

    /// A new `Ir` whose first block holds copies of `roots`, which use nothing from outside, for [`Ir::take_contents`].
    pub(crate) fn extract(&self, roots: &[Op]) -> Ir {
        let mut contents = self.contents_of(roots, &[]);
        contents.ops.sort_unstable();
        contents.blocks.sort_unstable();
        let mut extracted = Ir::new(self);
        let holder = Block::new(&mut extracted);
        let renumbering = extracted.copy_from(self, &contents);
        for root in roots.iter().filter_map(|&root| renumbering.op(root)) {
            root.append_to(&mut extracted, holder);
        }
        extracted
    }

    /// Makes each of `roots` what its copy in `extracted` is. They keep their handles, and all within them get new ones.
    pub(crate) fn take_contents(&mut self, roots: &[Op], extracted: Ir) -> Result {
        let holder = Block::new(self);
        self.append(extracted, holder);
        let copies: Vec<Op> = holder.ops(self).collect();
        for (&root, copy) in roots.iter().zip(copies) {
            let old_blocks: Vec<Block> = root.blocks(self).collect();
            for (from, to) in copy.regions(self).to_vec().into_iter().zip(root.regions(self).to_vec()) {
                from.move_blocks_to(self, to);
            }
            self.erase_unused(&old_blocks);
            root.set_location(self, copy.location(self));
            for (field, attr) in copy.inherent_slots(self).to_vec().into_iter().enumerate() {
                root.store_inherent(self, field, attr);
            }
            let attrs = copy.discardable_attrs(self).to_vec();
            root.store_discardable(self, 0..root.discardable_attrs(self).len(), &attrs);
        }
        holder.erase(self)
    }

    fn copy_from(&mut self, source: &Ir, contents: &Contents) -> Renumbering {
        let mut new = Renumbering::default();
        for &region in &contents.regions {
            *new.regions.entry(region) = Some(Region::new(self));
        }
        for &block in &contents.blocks {
            *new.blocks.entry(block) = Some(self.copy_block(source, block, &mut new));
        }
        for &op in &contents.ops {
            *new.ops.entry(op) = Some(self.copy_op(source, op, &mut new));
        }
        self.copy_uses(source, contents, &mut new);
        // Blocks are placed while they are empty, which spares each the search for its region within it.
        for (old, region) in contents.regions.iter().filter_map(|&old| Some((old, new.region(old)?))) {
            old.blocks(source).filter_map(|it| new.block(it)).for_each(|it| it.move_to_end(self, region));
        }
        for (old, block) in contents.blocks.iter().filter_map(|&old| Some((old, new.block(old)?))) {
            old.ops(source).filter_map(|it| new.op(it)).for_each(|it| it.append_to(self, block));
            self.names.blocks.extend(source.names.blocks.get(&old).map(|&name| (block, name)));
        }
        new
    }

    fn copy_block(&mut self, source: &Ir, old: Block, new: &mut Renumbering) -> Block {
        let block = Block::new(self);
        let mut arguments = Vec::new();
        for (position, &argument) in (0..).zip(old.arguments(source)) {
            let value = self.new_value(argument.ty(source), ARGUMENT | self.arguments.len() as u32);
            self.arguments.push(ArgumentData { block, position, location: argument.location(source) });
            self.pair_values(source, argument, value, new);
            arguments.push(value);
        }
        self.block_mut(block).arguments = self.argument_lists.add(&arguments);
        block
    }

    /// A copy that has no operands yet, since they may come later.
    fn copy_op(&mut self, source: &Ir, old: Op, new: &mut Renumbering) -> Op {
        let results: smallvec::SmallVec<[_; 2]> = old.result_types(source).collect();
        let regions: Vec<Region> = old.regions(source).iter().filter_map(|&it| new.region(it)).collect();
        let successors: Vec<Block> = old.successors(source).iter().filter_map(|&it| new.block(it)).collect();
        let op = self.new_op(NewOp {
            name: old.kind(source),
            location: old.location(source),
            operands: &[],
            results: &results,
            inherent: old.inherent_slots(source),
            discardable: old.discardable_attrs(source),
            segments: old.segments(source),
            regions: &regions,
            successors: &successors,
        });
        for (index, &result) in old.results(source).iter().enumerate() {
            self.pair_values(source, result, op.results(self)[index], new);
        }
        op
    }

    fn pair_values(&mut self, source: &Ir, old: Value, value: Value, new: &mut Renumbering) {
        *new.values.entry(old) = Some(value);
        self.names.values.extend(source.names.values.get(&old).map(|&name| (value, name)));
    }

    fn copy_uses(&mut self, source: &Ir, contents: &Contents, new: &mut Renumbering) {
        let mut operands = Vec::new();
        for &old in &contents.ops {
            let Some(op) = new.op(old) else { continue };
            operands.clear();
            for &operand in old.operands(source) {
                // In invalid IR it may be defined elsewhere, or nowhere. The verifier then still finds that.
                operands.push(
                    *new.values
                        .entry(operand)
                        .get_or_insert_with(|| self.new_value(operand.ty(source), PENDING)),
                );
            }
            self.op_mut(op).operands = self.operands.add(op, &operands);
        }
        // Setting a slot makes it the newest use of its target.
        let mut uses = Vec::new();
        let results = contents.ops.iter().flat_map(|op| op.results(source));
        for old in results.chain(contents.blocks.iter().flat_map(|block| block.arguments(source))) {
            uses.extend(old.uses(source).filter_map(|it| Some((new.op(it.op)?, it.index))));
            while let Some((op, index)) = uses.pop() {
                self.operands.set(self.op_data(op).operands.start as usize + index, op.operands(self)[index]);
            }
        }
        for old in &contents.blocks {
            uses.extend(old.uses(source).filter_map(|it| Some((new.op(it.op)?, it.index))));
            while let Some((op, index)) = uses.pop() {
                self.successors
                    .set(self.extra(op).successors.start as usize + index, op.successors(self)[index]);
            }
        }
    }
}
