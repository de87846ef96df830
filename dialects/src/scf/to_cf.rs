//! Lowering to branches. The blocks come out as MLIR lays them out.
//!
//! Each pattern splits the block at its op, moves the op's blocks into the gap, and turns their terminators into
//! branches. Parallel loops first become nests of `scf.for`, which are then lowered in their turn.

use odessa::interfaces::{Loop, Mixed};
use odessa::prelude::*;
use odessa::rewrite::{Conversion, Patterns};
use odessa::traits::SingleBlock;
use odessa::{Int, OpaqueAttr, error};

use super::{
    ConditionOp, ExecuteRegionOp, ForOp, ForallOp, IfOp, IndexSwitchOp, ParallelOp, ReduceOp, WhileOp,
    YieldOp, terminator,
};
use crate::arith::{AddIOp, CmpIOp, CmpIPredicate, ConstantOp, IndexCastOp};
use crate::cf::{BranchOp, CondBranchOp, SwitchOp};

/// Lowers the loops and conditions of scf to the branches of cf.
#[pass(name = "convert-scf-to-cf", isolated)]
#[non_exhaustive]
pub struct ConvertScfToCf;

impl Pass for ConvertScfToCf {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        Conversion::new(Patterns::of::<Self>())
            .illegal::<ExecuteRegionOp>()
            .illegal::<ForOp>()
            .illegal::<ForallOp>()
            .illegal::<IfOp>()
            .illegal::<IndexSwitchOp>()
            .illegal::<ParallelOp>()
            .illegal::<WhileOp>()
            .backwards()
            .apply_partial(op, ir)
    }
}

/// Ends the block of `op` before it, and gives the block that now starts with it. The rewriter is left at the
/// end of the first.
fn split_before(op: Op, rw: &mut Rewriter) -> Result<Block> {
    let outside = || error!("can't become branches outside a region");
    let block = op.block(rw).ok_or_else(outside)?;
    let region = block.region(rw).ok_or_else(outside)?;
    let parent = region.parent(rw).ok_or_else(outside)?;
    if !may_branch(region, parent, rw) {
        return Err(error!("can't become branches, since '{}' must keep a single block", parent.name(rw))
            .note_at(parent.location(rw), "lower this op first"));
    }
    let rest = op.split_block_before(rw);
    rw.set_insert_point(InsertPoint::End(block));
    Ok(rest)
}

/// Whether `region` may have several blocks. That of an unregistered op may if it ends in what may be a terminator.
fn may_branch(region: Region, parent: Op, ir: &Ir) -> bool {
    let Some(def) = parent.def(ir) else {
        return region
            .terminator(ir)
            .is_some_and(|last| last.def(ir).is_none() || last.has::<Terminator>(ir));
    };
    let field = def.regions.get(region.position(ir)).or(def.regions.last());
    !parent.has::<SingleBlock>(ir) && field.is_some_and(|field| !field.graph && field.blocks.max > 1)
}

fn entry(region: Region, ir: &Ir) -> Result<Block> {
    region.entry(ir).ok_or_else(|| error!("has a region without a block"))
}

/// Copies the attributes of a loop whose values are of the llvm dialect, such as `llvm.loop_annotation`, to its back
/// edge. That is where LLVM looks for them.
fn annotate_back_edge(of_loop: Op, back_edge: Op, ir: &mut Ir) -> Result {
    for attr in of_loop.discardable_attrs(ir).to_vec() {
        let is_llvm = match attr.value.get::<OpaqueAttr>(ir) {
            Some(opaque) => opaque.dialect.as_bytes() == b"llvm",
            None => (attr.value.def(ir).dialect)().name == "llvm",
        };
        if is_llvm {
            let name = attr.name.text(ir).as_bytes().to_vec();
            back_edge.set_attr(ir, name, attr.value)?;
        }
    }
    Ok(())
}

/// Gives `block` an argument for each result of `op`.
fn receive_results(op: Op, block: Block, ir: &mut Ir) -> Vec<Value> {
    let location = op.location(ir);
    ir.types_of(op.results(ir)).into_iter().map(|ty| block.add_argument(ir, ty, location)).collect()
}

/// Moves the blocks of `region` before `exit`, with a branch to that for each yield, and gives the first.
fn inline_up_to(region: Region, exit: Block, rw: &mut Rewriter) -> Result<Block> {
    let first = entry(region, rw)?;
    let point = rw.insert_point();
    let yields: Vec<YieldOp> = region.blocks(rw).filter_map(|block| block.last_op(rw)?.cast(rw)).collect();
    for last in yields {
        rw.set_insert_point(InsertPoint::Before(*last));
        rw.create(BranchOp::build(exit, last.operands(rw).to_vec()))?;
        last.erase(rw)?;
    }
    rw.inline_region(region, exit);
    rw.set_insert_point(point);
    Ok(first)
}

#[pattern(set = ConvertScfToCf)]
fn lower_execute_region(op: ExecuteRegionOp, rw: &mut Rewriter) -> Rewrite {
    let rest = split_before(*op, rw)?;
    let results = receive_results(*op, rest, rw);
    let first = inline_up_to(op.region(rw), rest, rw)?;
    rw.create(BranchOp::build(first, []))?;
    rw.replace(*op, results)
}

#[pattern(set = ConvertScfToCf)]
fn lower_if(op: IfOp, rw: &mut Rewriter) -> Rewrite {
    let rest = split_before(*op, rw)?;
    let join = if op.results(rw).is_empty() { rest } else { Block::new(rw) };
    let results = receive_results(*op, join, rw);
    let location = op.location(rw);
    if join != rest {
        join.move_before(rw, rest);
        Builder::new(rw, InsertPoint::End(join)).create(BranchOp::build(rest, []).at(location))?;
    }
    let then = inline_up_to(op.then_region(rw), join, rw)?;
    let otherwise =
        if op.else_region(rw).is_empty(rw) { join } else { inline_up_to(op.else_region(rw), join, rw)? };
    rw.create(CondBranchOp::build(op.condition(rw), then, [], otherwise, []))?;
    rw.replace(*op, results)
}

#[pattern(set = ConvertScfToCf)]
fn lower_index_switch(op: IndexSwitchOp, rw: &mut Rewriter) -> Rewrite {
    let rest = split_before(*op, rw)?;
    let results = receive_results(*op, rest, rw);
    let cases = op.case_regions(rw).to_vec().into_iter().map(|region| inline_up_to(region, rest, rw));
    let cases = cases.collect::<Result<Vec<Block>>>()?;
    let default = inline_up_to(op.default_region(rw), rest, rw)?;
    // All 64 bits decide, where MLIR 22 truncates to 32.
    let flag = rw.value(IndexCastOp::build(op.arg(rw)).result(Type::I64))?;
    let values = op.cases(rw).into_iter().map(|case| Int::new(64, case)).collect();
    let no_operands = vec![Vec::new(); cases.len()];
    let mut switch = SwitchOp::build(flag, default, [], cases, no_operands);
    if let Some(values) = SwitchOp::case_values_of(rw, Type::I64, values)? {
        switch = switch.case_values(values);
    }
    rw.create(switch)?;
    rw.replace(*op, results)
}

#[pattern(set = ConvertScfToCf)]
fn lower_for(op: ForOp, rw: &mut Rewriter) -> Rewrite {
    let header = entry(op.body(rw), rw)?;
    let last = terminator::<YieldOp>(op.body(rw), "body", rw)?;
    let counter = op.induction_variables(rw)[0];
    let results = op.carried_arguments(rw).to_vec();
    let rest = split_before(*op, rw)?;
    rw.create(BranchOp::build(header, [&[op.lower_bound(rw)], op.init_args(rw)].concat()))?;
    let body = header.first_op(rw).unwrap_or(*last).split_block_before(rw);
    rw.inline_region(op.body(rw), rest);

    rw.set_insert_point(InsertPoint::End(header));
    let below = if op.unsigned(rw) { CmpIPredicate::Ult } else { CmpIPredicate::Slt };
    let goes_on = rw.value(CmpIOp::build(below, counter, op.upper_bound(rw)))?;
    rw.create(CondBranchOp::build(goes_on, body, [], rest, []))?;

    rw.set_insert_point(InsertPoint::End(body));
    let next = rw.value(AddIOp::build(counter, op.step(rw)))?;
    let back_edge = rw.create(BranchOp::build(header, [&[next], last.operands(rw)].concat()))?;
    annotate_back_edge(*op, *back_edge, rw)?;
    rw.erase(*last)?;
    rw.replace(*op, results)
}

#[pattern(set = ConvertScfToCf)]
fn lower_while(op: WhileOp, rw: &mut Rewriter) -> Rewrite {
    let before = entry(op.before(rw), rw)?;
    let after = entry(op.after(rw), rw)?;
    let condition = terminator::<ConditionOp>(op.before(rw), "first region", rw)?;
    let last = terminator::<YieldOp>(op.after(rw), "second region", rw)?;
    let rest = split_before(*op, rw)?;
    rw.create(BranchOp::build(before, op.inits(rw).to_vec()))?;
    before.move_before(rw, rest);

    // A second region that only passes its arguments on needs no block.
    let only_forwards = last.prev(rw).is_none() && last.operands(rw) == after.arguments(rw);
    if !only_forwards {
        after.move_before(rw, rest);
        rw.set_insert_point(InsertPoint::End(after));
        let back_edge = rw.create(BranchOp::build(before, last.operands(rw).to_vec()))?;
        annotate_back_edge(*op, *back_edge, rw)?;
        rw.erase(*last)?;
    }
    let again = if only_forwards { before } else { after };
    let values = condition.args(rw).to_vec();
    rw.set_insert_point(InsertPoint::End(before));
    let test = rw.create(CondBranchOp::build(condition.condition(rw), again, values.clone(), rest, []))?;
    if only_forwards {
        annotate_back_edge(*op, *test, rw)?;
    }
    rw.erase(*condition)?;
    rw.replace(*op, values)
}

#[pattern(set = ConvertScfToCf)]
fn lower_parallel(op: ParallelOp, rw: &mut Rewriter) -> Rewrite {
    let bounds = [op.lower_bounds(rw), op.upper_bounds(rw), op.steps(rw)].map(<[_]>::to_vec);
    replace_with_nest(*op, &bounds, op.init_values(rw).to_vec(), rw)
}

#[pattern(set = ConvertScfToCf)]
fn lower_forall(op: ForallOp, rw: &mut Rewriter) -> Rewrite {
    if !op.outputs(rw).is_empty() {
        return Err(error!("can't become branches while it has shared outputs; bufferize it first").into());
    }
    let [lower, upper, steps] = op.bounds(rw).map(|list| bound_values(&list, rw));
    replace_with_nest(*op, &[lower?, upper?, steps?], Vec::new(), rw)
}

pub(super) fn bound_values(bounds: &[Mixed], b: &mut Builder<'_>) -> Result<Vec<Value>> {
    let value = |bound: &Mixed| match *bound {
        Mixed::Static(constant) => ConstantOp::int(b, Type::INDEX, constant),
        Mixed::Dynamic(value) => Ok(value),
    };
    bounds.iter().map(value).collect()
}

/// Replaces a parallel loop by an `scf.for` for each dimension, which carry the reductions.
fn replace_with_nest(
    op: Op,
    [lower, upper, steps]: &[Vec<Value>; 3],
    mut carried: Vec<Value>,
    rw: &mut Rewriter,
) -> Rewrite {
    let types = [vec![Type::INDEX], rw.types_of(&carried)].concat();
    let mut counters = Vec::new();
    let mut innermost: Option<YieldOp> = None;
    let mut results = Vec::new();
    for ((&lower, &upper), &step) in lower.iter().zip(upper).zip(steps) {
        let level =
            rw.create(ForOp::build(lower, upper, step, carried).body_with(types.clone(), |_, _| Ok(())))?;
        let values = level.results(rw).to_vec();
        match innermost {
            Some(outer) => outer.set_operand_field(rw, 0, &values)?,
            None => results = values,
        }
        counters.extend(level.induction_variables(rw));
        carried = level.carried_arguments(rw).to_vec();
        let last = terminator::<YieldOp>(level.body(rw), "body", rw)?;
        rw.set_insert_point(InsertPoint::Before(*last));
        innermost = Some(last);
    }
    let reduced =
        inline_iteration(op.regions(rw)[0], innermost.map_or(op, |last| *last), &counters, &carried, rw)?;
    if let Some(last) = innermost {
        last.set_operand_field(rw, 0, &reduced)?;
    }
    rw.replace(op, results)
}

/// Moves the `body` of a parallel loop before `place`, and gives the reductions of its shares into `carried`.
pub(super) fn inline_iteration(
    body: Region,
    place: Op,
    counters: &[Value],
    carried: &[Value],
    rw: &mut Rewriter,
) -> Result<Vec<Value>> {
    let block = entry(body, rw)?;
    let Some(reduce) = block.last_op(rw).and_then(|last| last.cast::<ReduceOp>(rw)) else {
        return rw.inline_body(body, place, counters);
    };
    rw.inline_block(block, InsertPoint::Before(place), counters)?;
    let mut reduced = Vec::new();
    for (index, &so_far) in carried.iter().enumerate() {
        let region = reduce.reductions(rw)[index];
        let share = reduce.operands(rw)[index];
        reduced.extend(rw.inline_body(region, *reduce, &[so_far, share])?);
    }
    reduce.erase(rw).map(|()| reduced)
}
