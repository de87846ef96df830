//! Canonicalisation of conditions and loops.

use odessa::Definition;
use odessa::interfaces::{Loop, Mixed, RegionBranch, RegionPoint};
use odessa::passes::Canonicalize;
use odessa::prelude::*;

use super::to_cf::{ConvertScfToCf, bound_values, inline_iteration};
use super::{
    ConditionOp, ExecuteRegionOp, ForOp, ForallOp, IfOp, IndexSwitchOp, ParallelOp, WhileOp, YieldOp,
};
use crate::arith::XOrIOp;

fn constant_operands(op: Op, ir: &Ir) -> Vec<Option<Attribute>> {
    op.operands(ir).iter().map(|value| value.constant(ir)).collect()
}

/// Replaces `op` by one run of `region`.
fn run_once(op: Op, region: Region, arguments: &[Value], rw: &mut Rewriter) -> Rewrite {
    let yielded = rw.inline_body(region, op, arguments)?;
    rw.replace(op, yielded)
}

fn take_only_region(op: impl RegionBranch + OpKind, rw: &mut Rewriter) -> Rewrite {
    match op.targets(rw, RegionPoint::Parent, &constant_operands(*op, rw))[..] {
        [RegionPoint::Region(region)] => run_once(*op, region, &[], rw),
        [RegionPoint::Parent] => rw.erase(*op),
        _ => Err(NoMatch.into()),
    }
}

#[pattern]
fn decided_if(op: IfOp, rw: &mut Rewriter) -> Rewrite {
    take_only_region(op, rw)
}

#[pattern]
fn decided_switch(op: IndexSwitchOp, rw: &mut Rewriter) -> Rewrite {
    take_only_region(op, rw)
}

/// MLIR has this as a fold, so it does it while it lowers too.
#[pattern(set = [Canonicalize, ConvertScfToCf], benefit = 2)]
fn negated_condition(op: IfOp, rw: &mut Rewriter) -> Rewrite {
    let negation: XOrIOp = rw.producer(op.condition(rw))?;
    let then = op.then_region(rw);
    let otherwise = op.else_region(rw);
    let (first, second) = then.entry(rw).zip(otherwise.entry(rw)).ok_or(NoMatch)?;
    let condition = negation.lhs(rw);
    require(rw.constant_bool(negation.rhs(rw))? && condition != op.condition(rw))?;
    op.set_condition(rw, condition);
    first.move_to_end(rw, otherwise);
    second.move_to_end(rw, then);
    Ok(())
}

#[pattern]
fn straight_region(op: ExecuteRegionOp, rw: &mut Rewriter) -> Rewrite {
    let last = op.region(rw).only_block(rw).and_then(|block| block.last_op(rw)).ok_or(NoMatch)?;
    require(last.is::<YieldOp>(rw) && !op.no_inline(rw))?;
    run_once(*op, op.region(rw), &[], rw)
}

#[pattern]
fn for_of_at_most_one_trip(op: ForOp, rw: &mut Rewriter) -> Rewrite {
    let inits = op.init_args(rw).to_vec();
    match op.trip_count(rw, &constant_operands(*op, rw)) {
        Some(0) => rw.replace(*op, inits),
        Some(1) => run_once(*op, op.body(rw), &[vec![op.lower_bound(rw)], inits].concat(), rw),
        _ => Err(NoMatch.into()),
    }
}

/// The positions of the carried values that some iteration may change, given what the body yields.
///
/// One stays as it starts if the body yields for it that start, or another carried value with the same start that
/// stays too. All are taken to stay until shown not to, so a chain of any length is settled at once.
fn changing_positions(op: ForOp, yielded: &[Value], ir: &Ir) -> Vec<usize> {
    let inits = op.init_args(ir);
    let body = op.body(ir).entry(ir);
    let mut followers = vec![Vec::new(); inits.len()];
    let mut changing = Vec::new();
    for (position, (&value, &init)) in yielded.iter().zip(inits).enumerate() {
        match value.definition(ir) {
            _ if value == init => {}
            // The induction variable is the first argument.
            Definition::Argument(block, index @ 1..) if Some(block) == body && inits[index - 1] == init => {
                followers[index - 1].push(position);
            }
            _ => changing.push(position),
        }
    }
    // Each position follows at most one other, so none is listed twice.
    let mut settled = 0;
    while let Some(&position) = changing.get(settled) {
        changing.append(&mut followers[position]);
        settled += 1;
    }
    changing.sort_unstable();
    changing
}

/// Stops carrying the values that no iteration changes.
#[pattern]
fn unchanged_carried_values(op: ForOp, rw: &mut Rewriter) -> Rewrite {
    let (last, block) = op.body(rw).terminator(rw).zip(op.body(rw).entry(rw)).ok_or(NoMatch)?;
    let kept = changing_positions(op, last.operands(rw), rw);
    require(kept.len() < op.results(rw).len())?;

    // What folds once the body sees the initial values may leave more of them unchanged. So that comes first, and
    // the loop is built anew just once.
    let mut has_replaced = false;
    for at in (0..op.results(rw).len()).filter(|at| kept.binary_search(at).is_err()) {
        let argument = op.carried_arguments(rw)[at];
        let init = op.init_args(rw)[at];
        has_replaced |= argument.is_used(rw);
        argument.replace_uses(rw, init);
    }
    if has_replaced {
        return Ok(());
    }

    let pick = |values: &[Value]| kept.iter().map(|&at| values[at]).collect::<Vec<_>>();
    let inits = op.init_args(rw).to_vec();
    // From values for the kept positions to values for all.
    let widen = |values: &[Value]| {
        let mut all = inits.clone();
        for (&at, &value) in kept.iter().zip(values) {
            all[at] = value;
        }
        all
    };
    let body = Region::new(rw);
    let types: Vec<Type> =
        [vec![op.step(rw)], pick(&inits)].concat().iter().map(|value| value.ty(rw)).collect();
    let new_block = body.add_block(rw, types);
    let arguments = new_block.arguments(rw).to_vec();
    rw.inline_block(
        block,
        InsertPoint::End(new_block),
        &[vec![arguments[0]], widen(&arguments[1..])].concat(),
    )?;
    let yielded = pick(last.operands(rw));
    last.set_operand_field(rw, 0, &yielded)?;

    let new = ForOp::build(op.lower_bound(rw), op.upper_bound(rw), op.step(rw), pick(&inits));
    let new = op.discardable_attrs(rw).iter().fold(new, |new, attr| new.attr(attr.name.text(rw), attr.value));
    let new = rw.create(new.unsigned(op.unsigned(rw)).body(body))?;
    rw.replace(*op, widen(new.results(rw)))
}

#[pattern]
fn while_that_never_repeats(op: WhileOp, rw: &mut Rewriter) -> Rewrite {
    let last = op.before(rw).terminator(rw).and_then(|last| last.cast::<ConditionOp>(rw)).ok_or(NoMatch)?;
    require(!rw.constant_bool(last.condition(rw))?)?;
    let inits = op.inits(rw).to_vec();
    let condition_and_results = rw.inline_body(op.before(rw), *op, &inits)?;
    rw.replace(*op, condition_and_results.into_iter().skip(1))
}

enum Trips {
    None,
    One,
}

/// How often a nest with these lower bounds, upper bounds and steps runs, if that is at most once.
fn trips([lower, upper, steps]: &[Vec<Mixed>; 3], ir: &Ir) -> Result<Trips, NoMatch> {
    let span = |at: usize| Some(i128::from(upper[at].constant(ir)?) - i128::from(lower[at].constant(ir)?));
    if (0..steps.len()).any(|at| span(at).is_some_and(|span| span <= 0)) {
        return Ok(Trips::None);
    }
    let is_one_step =
        |at: usize| span(at).zip(steps[at].constant(ir)).is_some_and(|(span, step)| span <= step.into());
    require((0..steps.len()).all(is_one_step)).map(|()| Trips::One)
}

#[pattern]
fn parallel_of_at_most_one_trip(op: ParallelOp, rw: &mut Rewriter) -> Rewrite {
    let first = op.lower_bounds(rw).to_vec();
    let inits = op.init_values(rw).to_vec();
    let bounds = [&first, op.upper_bounds(rw), op.steps(rw)]
        .map(|list| list.iter().map(|&value| value.into()).collect());
    let results = match trips(&bounds, rw)? {
        Trips::None => inits,
        Trips::One => inline_iteration(op.body(rw), *op, &first, &inits, rw)?,
    };
    rw.replace(*op, results)
}

#[pattern]
fn forall_of_at_most_one_trip(op: ForallOp, rw: &mut Rewriter) -> Rewrite {
    let bounds = op.bounds(rw);
    let outputs = op.outputs(rw).to_vec();
    if let Trips::One = trips(&bounds, rw)? {
        require(outputs.is_empty())?;
        let first = bound_values(&bounds[0], rw)?;
        inline_iteration(op.body(rw), *op, &first, &[], rw)?;
    }
    rw.replace(*op, outputs)
}
