//! Moving all of one `Ir` into another.
//!
//! This is how the parser takes over what another thread has read into an `Ir` of its own. Each arena is appended to
//! its counterpart, so every index in a record grows by the length that its arena had before: a [`Shift`]. Records
//! stay in their order. Types and attributes need no
//! shift, since both sides share a context.

use super::pool::Span;
use super::storage::{
    ARGUMENT, ArgumentData, BlockData, ERASED, Extra, OpData, PENDING, RegionData, ValueData,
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
    pub(crate) fn block(self, block: Block) -> Block {
        block.index().checked_sub(1).map_or(self.target, |index| Block::at(self.blocks + index, self.owner))
    }

    #[inline]
    pub(crate) fn region(self, region: Region) -> Region {
        Region::at(self.regions + region.index(), self.owner)
    }
}

impl Ir {
    /// Takes all that is in `other`, as if it had been made here. Its first block, which has no arguments, uses or
    /// region, stands for the end of `target`.
    pub(crate) fn append(&mut self, other: Ir, target: Block) -> Shift {
        let shift = Shift {
            owner: self.owner,
            ops: self.ops.len(),
            blocks: self.blocks.len(),
            regions: self.regions.len(),
            values: self.values.len(),
            target,
        };
        let op = |op: Option<Op>| op.map(|it| shift.op(it));
        let block = |block: Option<Block>| block.map(|it| shift.block(it));

        let operands = self.operands.append(&other.operands, 0, |it| shift.value(it), |it| shift.op(it));
        let successors =
            self.successors.append(&other.successors, 1, |it| shift.block(it), |it| shift.op(it));
        let inherent = self.inherent.append(&other.inherent, |it| it);
        let discardable = self.discardable.append(&other.discardable, |it| it);
        let segments = self.segments.append(&other.segments, |it| it);
        let region_lists = self.region_lists.append(&other.region_lists, |it| shift.region(it));
        let argument_lists = self.argument_lists.append(&other.argument_lists, |it| shift.value(it));
        // The first extra of `other` is the shared empty one, and is left behind like its first block.
        let extras = self.extras.len() as u32 - 1;
        let arguments = self.arguments.len() as u32;
        let moved = |span: Span, by: usize| Span::new(span.start as usize + by, span.len as usize);

        self.ops.extend(other.ops.iter().map(|data| OpData {
            parent: block(data.parent),
            prev: op(data.prev),
            next: op(data.next),
            operands: moved(data.operands, operands),
            results: moved(data.results, shift.values),
            inherent: data.inherent + inherent as u32,
            extra: if data.extra == 0 { 0 } else { data.extra + extras },
            ..*data
        }));
        self.extras.extend(other.extras[1..].iter().map(|extra| Extra {
            regions: moved(extra.regions, region_lists),
            successors: moved(extra.successors, successors),
            segments: moved(extra.segments, segments),
            discardable: moved(extra.discardable, discardable),
        }));
        self.blocks.extend(other.blocks[1..].iter().map(|data| BlockData {
            parent: data.parent.map(|it| shift.region(it)),
            prev: block(data.prev),
            next: block(data.next),
            first: op(data.first),
            last: op(data.last),
            arguments: moved(data.arguments, argument_lists),
            erased: data.erased,
        }));
        self.regions.extend(other.regions.iter().map(|data| RegionData {
            parent: op(data.parent),
            first: block(data.first),
            last: block(data.last),
            ..*data
        }));
        self.values.extend(other.values.iter().map(|&ValueData { ty, source }| ValueData {
            ty,
            source: match source {
                ERASED | PENDING => source,
                _ if source & ARGUMENT == 0 => source + shift.ops as u32,
                _ => source + arguments,
            },
        }));
        self.value_handles.extend(other.value_handles.iter().map(|&it| shift.value(it)));
        self.arguments.extend(
            other.arguments.iter().map(|data| ArgumentData { block: shift.block(data.block), ..*data }),
        );

        self.names.take_over(&other.names, |it| shift.value(it), |it| shift.block(it));

        for op in Block::at(0, other.owner).ops(&other) {
            shift.op(op).append_to(self, target);
        }
        for index in shift.ops..self.ops.len() {
            self.touch(Op::at(index, shift.owner));
        }
        shift
    }
}
