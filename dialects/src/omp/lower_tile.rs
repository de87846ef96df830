//! Tiling a nest of canonical loops into another, which later transformations can apply to.
//!
//! A nest of n loops becomes one of 2n: first a loop over the tiles of each dimension, then a loop within the tile for
//! each. The innermost body moves there, and each old counter becomes the tile's start plus the offset within it.

use odessa::analysis::Dominance;
use odessa::interfaces::Loop;
use odessa::prelude::*;
use odessa::{Mapping, error};

use super::queries::{counting_type, loop_of};
use super::{CanonicalLoopOp, TerminatorOp, TileOp};
use crate::arith::{
    AddIOp, CeilDivUIOp, ConstantOp, ExtUIOp, IndexCastUIOp, MinUIOp, MulIOp, SubIOp, TruncIOp,
};

/// One loop of the nest, and the size of its tiles.
struct Dimension {
    counter: Value,
    count: Value,
    size: Value,
}

pub(super) fn apply(tile: TileOp, dominance: &mut Dominance, ir: &mut Ir) -> Result {
    let nest = tile.applyees(ir).iter().map(|&handle| loop_of(handle, ir)).collect::<Result<Vec<_>>>()?;
    let Some(&outermost) = nest.first() else { bail!("applies to no loop") };
    let innermost = nest[nest.len() - 1];
    make_perfect(&nest, ir)?;
    let sizes = tile.sizes(ir).to_vec();
    let mut handles = tile.generatees(ir).to_vec().into_iter();
    let b: &mut Builder<'_> = &mut Rewriter::before(*outermost, ir);

    let mut dimensions = Vec::new();
    let mut tile_counts = Vec::new();
    for (each, size) in nest.iter().zip(sizes) {
        let counter = each.induction_variables(b)[0];
        let count = each.trip_count(b);
        let is_zero =
            size.constant(b).and_then(|size| size.uniform_int(b)).is_some_and(|size| size.is_zero());
        ensure!(!is_zero, "can't make tiles of size 0");
        let size = available_before(*outermost, size, dominance, b)?;
        let size = as_count(size, counting_type(count, b)?, b)?;
        tile_counts.push(b.value(CeilDivUIOp::build(count, size))?);
        dimensions.push(Dimension { counter, count, size });
    }
    let grid = tile_counts
        .into_iter()
        .map(|count| enter_loop(count, handles.next(), b))
        .collect::<Result<Vec<_>>>()?;

    // Nothing here can overflow: a tile starts below the trip count, and the last one is cut short.
    let mut tiles = Vec::new();
    for (dimension, index) in dimensions.iter().zip(grid) {
        let start = b.value(MulIOp::build(index, dimension.size))?;
        let remaining = b.value(SubIOp::build(dimension.count, start))?;
        tiles.push((start, b.value(MinUIOp::build(remaining, dimension.size))?));
    }
    let offsets =
        tiles.iter().map(|&(_, length)| enter_loop(length, handles.next(), b)).collect::<Result<Vec<_>>>()?;
    for ((dimension, (start, _)), offset) in dimensions.iter().zip(tiles).zip(offsets) {
        let counter = b.value(AddIOp::build(start, offset))?;
        dimension.counter.replace_uses(b, counter);
    }
    move_body(innermost.body(b), b)?;
    tile.erase(b)?;
    outermost.erase(b)
}

/// Between the loops that an earlier tiling made lies its arithmetic. This moves that before the nest where it
/// can go there, and else into the innermost loop.
fn make_perfect(nest: &[CanonicalLoopOp], ir: &mut Ir) -> Result {
    let outermost = nest[0];
    let innermost = nest[nest.len() - 1];
    let is_outside = |value: Value, ir: &Ir| !outermost.body(ir).defines(ir, value);
    let mut inside = innermost.body(ir).entry(ir).map_or(InsertPoint::Detached, InsertPoint::Start);
    for pair in nest.windows(2) {
        let outer = pair[0];
        let inner = pair[1];
        let between: Vec<Op> = outer.body(ir).ops(ir).take_while(|&op| op != *inner).collect();
        let may_move = |op: &Op| op.regions(ir).is_empty() && op.is_effect_free(ir);
        if inner.block(ir) != outer.body(ir).only_block(ir)
            || !inner.next(ir).is_some_and(|next| next.is::<TerminatorOp>(ir))
            || !between.iter().all(may_move)
        {
            return Err(error!("needs a perfect nest")
                .note_at(inner.location(ir), "this loop is not all that the one before it holds"));
        }
        for op in between {
            if op.operands(ir).iter().all(|&value| is_outside(value, ir)) {
                op.move_to(ir, InsertPoint::Before(*outermost));
            } else {
                op.move_to(ir, inside);
                inside = InsertPoint::After(op);
            }
        }
        if !is_outside(inner.trip_count(ir), ir) {
            return Err(error!("needs a rectangular nest")
                .note_at(inner.location(ir), "this trip count depends on an outer loop"));
        }
    }
    Ok(())
}

/// A tile size is an operand of an op after the nest, so it may be defined after the nest too. If it comes from
/// constants and arithmetic, those are copied.
fn available_before(nest: Op, size: Value, dominance: &mut Dominance, b: &mut Builder<'_>) -> Result<Value> {
    let mut copies = Mapping::default();
    let mut pending = vec![(size, false)];
    // A depth-first search, so that an op is copied after its operands. In a cycle, an op is entered twice.
    let mut entered = std::collections::HashSet::new();
    while let Some((value, has_operands)) = pending.pop() {
        if copies.value(value) != value || dominance.is_available(value, nest, b) {
            continue;
        }
        let may_copy = |op: &Op| op.regions(b).is_empty() && op.is_effect_free(b) && op.is_speculatable(b);
        let Some(op) = value.defining_op(b).filter(may_copy).filter(|&op| has_operands || entered.insert(op))
        else {
            return Err(error!("needs its tile sizes before the loops start")
                .note_at(value.location(b), "this is known only later; move it before the nest"));
        };
        if has_operands {
            b.insert_clone(op, &mut copies);
        } else {
            pending.push((value, true));
            pending.extend(op.operands(b).iter().map(|&operand| (operand, false)));
        }
    }
    Ok(copies.value(size))
}

/// The unsigned `size` as a `ty`. One that does not fit becomes the greatest that does, which covers any loop.
fn as_count(size: Value, ty: Type, b: &mut Builder<'_>) -> Result<Value> {
    let own = counting_type(size, b)?;
    if own == ty {
        return Ok(size);
    }
    let resize = |value: Value, to: Type, b: &mut Builder<'_>| match (value.ty(b), to) {
        (Type::INDEX, _) | (_, Type::INDEX) => b.value(IndexCastUIOp::build(value).result(to)),
        (from, _) if from.int_width(b) < to.int_width(b) => b.value(ExtUIOp::build(value).result(to)),
        _ => b.value(TruncIOp::build(value).result(to)),
    };
    if own.int_width(b) <= ty.int_width(b) {
        return resize(size, ty, b);
    }
    let greatest = ConstantOp::int(b, ty, -1)?;
    let greatest = resize(greatest, own, b)?;
    let clamped = b.value(MinUIOp::build(size, greatest))?;
    resize(clamped, ty, b)
}

/// Creates an empty loop, moves the builder into it, and gives its induction variable.
fn enter_loop(count: Value, handle: Option<Value>, b: &mut Builder<'_>) -> Result<Value> {
    let empty = |b: &mut Builder<'_>, _: &[Value]| b.create(TerminatorOp::build()).map(drop);
    let new = CanonicalLoopOp::build(count).cli(handle).body_with([count.ty(b)], empty);
    let new = b.create(new)?;
    let end = new.body(b).terminator(b).map_or(InsertPoint::Detached, InsertPoint::Before);
    b.set_insert_point(end);
    Ok(new.induction_variables(b)[0])
}

/// Makes `body`, whose argument is unused, the rest of the loop that the builder is in.
fn move_body(body: Region, b: &mut Builder<'_>) -> Result {
    let block = b.insert_point().block(b);
    let missing = || error!("applies to a loop without a body");
    let entry = body.entry(b).ok_or_else(missing)?;
    let block = block.ok_or_else(missing)?;
    let region = block.region(b).ok_or_else(missing)?;
    let terminator = block.last_op(b).ok_or_else(missing)?;
    terminator.erase(b)?;
    entry.move_ops_to(b, InsertPoint::End(block));
    entry.erase(b)?;
    body.move_blocks_to(b, region);
    Ok(())
}
