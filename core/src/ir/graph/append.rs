//! Moving all of one `Ir` into another.

use super::pool::{Span, push_each};
use super::storage::{
    ArgumentData, BlockData, ERASED, Extra, OpData, PENDING, RegionData, SECOND, ValueData,
};
use super::{Block, Ir, Op, Region, Value};
use crate::ir::handle::Owner;

/// Turns the handles of an `Ir` that was appended into those of the one that took it.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    owner: Owner,
    ops: usize,
    blocks: usize,
    regions: usize,
    values: usize,
    /// What stands for the first block.
    target: Block,
}

impl Shift {
    #[inline]
    pub(crate) fn op(self, op: Op) -> Op {
        Op::at(self.ops + op.index(), self.owner)
    }

    #[inline]
    pub(crate) fn value(self, value: Value) -> Value {
        Value::at(self.values + value.index(), self.owner)
    }

    #[inline]
    fn block(self, block: Block) -> Block {
        block.index().checked_sub(1).map_or(self.target, |index| Block::at(self.blocks + index, self.owner))
    }

    #[inline]
    fn region(self, region: Region) -> Region {
        Region::at(self.regions + region.index(), self.owner)
    }
}

impl Ir {
    /// Takes all that is in `other`, as if it had been made here. Its first block, which has no arguments, uses or
    /// region, stands for the end of `target`.
    pub(crate) fn append(&mut self, other: Ir, target: Block) -> Shift {
        let (ops, blocks, regions) = (self.ops.len(), self.blocks.len(), self.regions.len());
        let shift = Shift { owner: self.owner, ops, blocks, regions, values: self.values.len(), target };
        let (op, block) =
            (|op: Option<Op>| op.map(|it| shift.op(it)), |it: Option<Block>| it.map(|it| shift.block(it)));

        let operands = self.operands.append(&other.operands, 0, |it| shift.value(it), |it| shift.op(it));
        let successors =
            self.successors.append(&other.successors, 1, |it| shift.block(it), |it| shift.op(it));
        let inherent = self.inherent.append(&other.inherent, |it| it);
        let discardable = self.discardable.append(&other.discardable, |it| it);
        let segments = self.segments.append(&other.segments, |it| it);
        let region_lists = self.region_lists.append(&other.region_lists, |it| shift.region(it));
        let argument_lists = self.argument_lists.append(&other.argument_lists, |it| shift.value(it));
        let (extras, arguments) = (self.extras.len() as u32 - 1, self.arguments.len() as u32);
        let moved = |span: Span, by: usize| Span::new(span.start as usize + by, span.len as usize);

        push_each(&mut self.ops, &other.ops, |data| OpData {
            parent: block(data.parent),
            prev: op(data.prev),
            next: op(data.next),
            operands: moved(data.operands, operands),
            results: moved(data.results, shift.values),
            inherent: data.inherent + inherent as u32,
            extra: if data.extra == 0 { 0 } else { data.extra + extras },
            ..*data
        });
        push_each(&mut self.extras, &other.extras[1..], |extra| Extra {
            regions: moved(extra.regions, region_lists),
            successors: moved(extra.successors, successors),
            segments: moved(extra.segments, segments),
            discardable: moved(extra.discardable, discardable),
        });
        push_each(&mut self.blocks, &other.blocks[1..], |data| BlockData {
            parent: data.parent.map(|it| shift.region(it)),
            prev: block(data.prev),
            next: block(data.next),
            first: op(data.first),
            last: op(data.last),
            arguments: moved(data.arguments, argument_lists),
            erased: data.erased,
        });
        push_each(&mut self.regions, &other.regions, |data| RegionData {
            parent: op(data.parent),
            first: block(data.first),
            last: block(data.last),
            ..*data
        });
        push_each(&mut self.values, &other.values, |&ValueData { ty, source }| ValueData {
            ty,
            source: match source {
                ERASED | PENDING => source,
                _ => source + if source & SECOND == 0 { ops as u32 } else { arguments },
            },
        });
        push_each(&mut self.value_handles, &other.value_handles, |&it| shift.value(it));
        push_each(&mut self.arguments, &other.arguments, |data| ArgumentData {
            block: shift.block(data.block),
            ..*data
        });

        Block::at(0, other.owner).ops(&other).for_each(|op| shift.op(op).append_to(self, target));
        (ops..self.ops.len()).for_each(|index| self.touch(Op::at(index, shift.owner)));
        shift
    }
}
