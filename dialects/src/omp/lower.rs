//! Applying the loop transformations, and lowering canonical loops to scf.

use std::collections::HashSet;

use odessa::Mapping;
use odessa::analysis::Dominance;
use odessa::interfaces::{FoldResult, Loop};
use odessa::prelude::*;

use super::queries::{counting_type, loop_of};
use super::{CanonicalLoopOp, NewCliOp, TerminatorOp, TileOp, UnrollHeuristicOp, lower_tile};
use crate::arith::{AddIOp, ConstantOp, RemUIOp, SubIOp};
use crate::scf::{ExecuteRegionOp, ForOp, YieldOp};

/// How many ops the copies of an unrolled body may have together.
const MAX_UNROLLED_OPS: usize = 256;
/// Through how many ops a trip count is folded: enough for the arithmetic that tiling makes.
const MAX_FOLD_DEPTH: usize = 4;
/// How many copies a loop gets that is too long to unroll fully.
const UNROLL_FACTOR: usize = 4;

/// Applies `omp.tile` and `omp.unroll_heuristic`, and lowers each `omp.canonical_loop` to `scf.for`.
#[pass(name = "lower-omp-loops", isolated)]
#[non_exhaustive]
pub struct LowerOmpLoops;

impl Pass for LowerOmpLoops {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        // A handle is defined before it is consumed, so the order of the text is one that the handles allow.
        let mut dominance = Dominance::default();
        for tile in all::<TileOp>(root, ir) {
            lower_tile::apply(tile, &mut dominance, ir).map_err(|error| tile.blame(ir, error))?;
        }
        // Unrolling makes no handles, so it can wait until the loops within have taken their last form.
        let mut to_unroll = HashSet::new();
        for unroll in all::<UnrollHeuristicOp>(root, ir) {
            to_unroll.insert(*loop_of(unroll.applyee(ir), ir).map_err(|error| unroll.blame(ir, error))?);
            unroll.erase(ir)?;
        }
        for each in
            root.walk_post_order(ir).filter_map(|op| op.cast::<CanonicalLoopOp>(ir)).collect::<Vec<_>>()
        {
            lower_loop(each, to_unroll.contains(&*each), ir).map_err(|error| each.blame(ir, error))?;
        }
        all::<NewCliOp>(root, ir).into_iter().try_for_each(|handle| handle.erase(ir))
    }
}

fn all<T: OpKind>(root: Op, ir: &Ir) -> Vec<T> {
    root.walk(ir).filter_map(|op| op.cast(ir)).collect()
}

fn lower_loop(op: CanonicalLoopOp, unrolls: bool, ir: &mut Ir) -> Result {
    let count = op.trip_count(ir);
    let ty = counting_type(op.trip_count(ir), ir)?;
    let rw = &mut Rewriter::before(*op, ir);
    let body = straight_body(op, rw)?;
    let size = body.walk(rw).take(MAX_UNROLLED_OPS + 1).count();
    let known = evaluate(count, MAX_FOLD_DEPTH, rw).and_then(|count| count.uniform_int(rw)?.to_u64());
    // The unrolling factor must fit the counter's type.
    let has_room = ty.int_width(rw).is_some_and(|width| width > UNROLL_FACTOR.ilog2() + 1);
    if let Some(trips) = known.filter(|&trips| unrolls && trips <= (MAX_UNROLLED_OPS / size) as u64) {
        for trip in 0..trips {
            let counter = ConstantOp::int(rw, ty, trip as i64)?;
            copy_body(body, counter, rw);
        }
        let original = Vec::from_iter(body.entry(rw));
        return rw.erase_together(&[*op], &original);
    }
    let mut start = ConstantOp::int(rw, ty, 0)?;
    let one = ConstantOp::int(rw, ty, 1)?;
    if unrolls && has_room && size * UNROLL_FACTOR <= MAX_UNROLLED_OPS {
        start = unrolled_part(body, [start, count, one], rw)?;
    }
    rw.create(ForOp::build(start, count, one, []).unsigned(true).body(body))?;
    op.erase(rw)
}

/// The constant that `value` folds to through at most `depth` ops, as the number of tiles of a known loop does.
fn evaluate(value: Value, depth: usize, ir: &Ir) -> Option<Attribute> {
    value.constant(ir).or_else(|| {
        let op = value.defining_op(ir).filter(|op| depth > 0 && op.operands(ir).len() <= 2)?;
        let constants: Vec<_> =
            op.operands(ir).iter().map(|&operand| evaluate(operand, depth - 1, ir)).collect();
        match op.fold(ir, &constants)?[..] {
            [FoldResult::Constant(constant)] => Some(constant),
            [FoldResult::Value(same)] => evaluate(same, depth - 1, ir),
            _ => None,
        }
    })
}

/// Takes the body out of `op`, as one block that ends in `scf.yield`.
fn straight_body(op: CanonicalLoopOp, rw: &mut Rewriter) -> Result<Region> {
    let counter = op.induction_variables(rw)[0];
    let location = op.location(rw);
    let body = Region::new(rw);
    let ends: Vec<TerminatorOp> =
        op.body(rw).blocks(rw).filter_map(|block| block.last_op(rw)?.cast(rw)).collect();
    let is_straight = op.body(rw).only_block(rw).is_some() && !ends.is_empty();
    for end in ends {
        Rewriter::before(*end, rw).create(YieldOp::build([]))?;
        end.erase(rw)?;
    }
    op.body(rw).move_blocks_to(rw, body);
    let Some(entry) = body.entry(rw).filter(|_| !is_straight) else { return Ok(body) };

    // A body of several blocks goes into an `scf.execute_region`, since `scf.for` has just one.
    let outer = Region::new(rw);
    let ty = counter.ty(rw);
    let block = outer.add_block(rw, []);
    let new_counter = block.add_argument(rw, ty, location);
    counter.replace_uses(rw, new_counter);
    entry.erase_argument(rw, 0)?;
    let mut b = Builder::new(rw, InsertPoint::End(block));
    b.set_location(location);
    b.create(ExecuteRegionOp::build().results([]).region(body))?;
    b.create(YieldOp::build([])).map(|_| outer)
}

/// Creates a loop that does several trips at a time, and gives the first trip that it leaves over.
fn unrolled_part(body: Region, [zero, count, one]: [Value; 3], rw: &mut Rewriter) -> Result<Value> {
    let ty = count.ty(rw);
    let factor = ConstantOp::int(rw, ty, UNROLL_FACTOR as i64)?;
    let left_over = rw.value(RemUIOp::build(count, factor))?;
    let end = rw.value(SubIOp::build(count, left_over))?;
    rw.create(ForOp::build(zero, end, factor, []).unsigned(true).body_with([ty], |b, arguments| {
        let mut counter = arguments[0];
        for copy in 0..UNROLL_FACTOR {
            if copy > 0 {
                counter = b.value(AddIOp::build(counter, one))?;
            }
            copy_body(body, counter, b);
        }
        Ok(())
    }))?;
    Ok(end)
}

/// Inserts one trip of `body`, without its terminator.
fn copy_body(body: Region, counter: Value, b: &mut Builder<'_>) {
    let mut mapping = Mapping::default();
    mapping.insert(body.arguments(b)[0], counter);
    for op in body.ops(b).filter(|op| op.next(b).is_some()).collect::<Vec<_>>() {
        b.insert_clone(op, &mut mapping);
    }
}
