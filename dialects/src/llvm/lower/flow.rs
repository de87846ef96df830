//! Loops and conditions in the middle of a block. Afterwards the rewriter stands where it stood, in the block's rest.

use odessa::prelude::*;
use odessa::traits::SingleBlock;

use super::build::{compare, int, with_int};
use crate::llvm::{AddOp, BrOp, CondBrOp, ICmpPredicate};

/// A block that was split where the rewriter stood.
pub(super) struct Gap {
    pub rest: Block,
    resume: InsertPoint,
}

impl Gap {
    /// Leaves the rewriter at the end of the first part, which then needs a terminator.
    pub fn open(rw: &mut Rewriter) -> Result<Gap> {
        let point = rw.insert_point();
        let block = point
            .block(rw)
            .filter(|block| block.parent(rw).is_some_and(|parent| !parent.has::<SingleBlock>(rw)));
        let Some(block) = block else { bail!("can't be lowered here, since it needs blocks of its own") };
        let gap = if let InsertPoint::Before(next) = point {
            Gap { rest: next.split_block_before(rw), resume: point }
        } else {
            let rest = Block::new(rw);
            rest.move_after(rw, block);
            Gap { rest, resume: InsertPoint::End(rest) }
        };
        rw.set_insert_point(InsertPoint::End(block));
        Ok(gap)
    }

    /// A new block in the gap, with an argument for each of `values`.
    pub fn add_block(&self, rw: &mut Rewriter, values: &[Value]) -> Block {
        let block = Block::new(rw);
        block.move_before(rw, self.rest);
        for value in values {
            let (ty, location) = (value.ty(rw), value.location(rw));
            block.add_argument(rw, ty, location);
        }
        block
    }

    pub fn close(self, rw: &mut Rewriter) {
        rw.set_insert_point(self.resume);
    }
}

/// Applies `step` to the values as long as `test` holds for them, and gives the last.
pub(super) fn while_loop<const N: usize>(
    rw: &mut Rewriter,
    first: [Value; N],
    test: impl FnOnce(&mut Rewriter, [Value; N]) -> Result<Value>,
    step: impl FnOnce(&mut Rewriter, [Value; N]) -> Result<[Value; N]>,
) -> Result<[Value; N]> {
    let gap = Gap::open(rw)?;
    let header = gap.add_block(rw, &first);
    let current = std::array::from_fn(|index| header.arguments(rw)[index]);
    rw.create(BrOp::build(header, first))?;

    rw.set_insert_point(InsertPoint::End(header));
    let goes_on = test(rw, current)?;
    let body = gap.add_block(rw, &[]);
    rw.create(CondBrOp::build(goes_on, body, [], gap.rest, []))?;

    rw.set_insert_point(InsertPoint::End(body));
    let next = step(rw, current)?;
    rw.create(BrOp::build(header, next))?;
    gap.close(rw);
    Ok(current)
}

/// Runs `body` for each number below `count`, and hands `carried` from trip to trip.
pub(super) fn fold_below(
    rw: &mut Rewriter,
    count: Value,
    carried: Value,
    body: impl FnOnce(&mut Rewriter, Value, Value) -> Result<Value>,
) -> Result<Value> {
    let zero = int(rw, Type::I64, 0)?;
    let [_, last] = while_loop(
        rw,
        [zero, carried],
        |rw, [index, _]| compare(rw, index, ICmpPredicate::Slt, count),
        |rw, [index, carried]| {
            let carried = body(rw, index, carried)?;
            Ok([with_int::<AddOp>(rw, index, 1)?, carried])
        },
    )?;
    Ok(last)
}

/// Runs `body` for each number below `count`.
pub(super) fn for_each_below(
    rw: &mut Rewriter,
    count: Value,
    body: impl FnOnce(&mut Rewriter, Value) -> Result,
) -> Result {
    fold_below(rw, count, count, |rw, index, unused| body(rw, index).map(|()| unused)).map(drop)
}
