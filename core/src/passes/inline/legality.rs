//! Whether a call may be inlined: the rules that hold for every dialect, and then each dialect's own.

use super::splice::{is_straight, returns};
use crate::inlining::{CallSite, Inliner};
use crate::interfaces::{Call, RegionBranch, Symbol};
use crate::ir::{Block, DialectDef, Ir, Op, Region, Value};
use crate::symbols::SymbolIndex;
use crate::traits::{ExitsEarly, IsolatedFromAbove, NeverContinues, ReturnLike, SingleBlock, Terminator};

pub(super) fn inliner_of(op: Op, ir: &Ir) -> Option<&'static dyn Inliner> {
    op.info(ir)?.dialect.interface::<dyn Inliner>()
}

/// See [`CallSite::frame`].
pub(super) fn frame(call: Op, caller: Op, ir: &Ir) -> Option<Block> {
    let shares_frame = |op: Op| {
        !op.has::<IsolatedFromAbove>(ir) && inliner_of(op, ir).is_some_and(|it| it.shares_frame(op, ir))
    };
    let is_shared = call.ancestors(ir).take_while(|&outer| outer != caller).all(shares_frame);
    caller.regions(ir)[0].entry(ir).filter(|_| is_shared)
}

/// The dialects of the call, the callee and the ops in that, if they all let the call be inlined.
pub(super) fn consenting_dialects(
    site: &CallSite,
    symbols: &mut SymbolIndex,
    ir: &Ir,
) -> Option<Vec<&'static dyn Inliner>> {
    let body = site.callee.regions(ir)[0];
    let is_possible = inliner_of(site.call, ir)?.may_inline(site, ir)
        && inliner_of(site.callee, ir)?.may_inline(site, ir)
        && fits_in_place_of_call(site, body, ir)?
        && has_matching_types(site, body, ir)?;
    if !is_possible {
        return None;
    }
    let table = symbols.table_around(site.callee, ir)?;
    let changes_table = symbols.table_around(site.call, ir) != Some(table);
    let mut dialects: Vec<&'static DialectDef> = vec![site.call.dialect(ir)?];
    for op in site.callee.walk(ir) {
        let dialect = op.dialect(ir)?;
        if !dialects.iter().any(|&known| std::ptr::eq(known, dialect)) {
            dialects.push(dialect);
        }
        if op == site.callee {
            continue;
        }
        // In another table, a reference would name something else.
        let is_tied_to_callee = op.has::<ExitsEarly>(ir)
            || op.has::<dyn Symbol>(ir)
            || changes_table && symbols.for_each_used(op, table, ir, |_| {});
        if is_tied_to_callee || !inliner_of(op, ir)?.may_move(op, site, ir) {
            return None;
        }
    }
    dialects.into_iter().map(|dialect| dialect.interface::<dyn Inliner>()).collect()
}

/// Whether the blocks of `body` can stand where the call does.
fn fits_in_place_of_call(site: &CallSite, body: Region, ir: &Ir) -> Option<bool> {
    let entry = body.entry(ir)?;
    let region = site.call.parent_region(ir)?;
    inliner_of(region.parent(ir)?, ir)?;
    let says_where_control_goes = |last: Op| {
        last.has::<ReturnLike>(ir) || last.has::<NeverContinues>(ir) || !last.successors(ir).is_empty()
    };
    let can_jump = || inliner_of(site.callee, ir).is_some_and(|it| it.jump(ir, entry, &[]).is_some());
    Some(
        site.callee.has::<IsolatedFromAbove>(ir)
            && !site.call.has::<Terminator>(ir)
            && (region.is_graph(ir) || !body.is_graph(ir))
            && body.blocks(ir).all(|block| block.last_op(ir).is_some_and(says_where_control_goes))
            && (is_straight(body, ir) || may_gain_blocks(region, site.caller, ir)? && can_jump()),
    )
}

fn may_gain_blocks(region: Region, caller: Op, ir: &Ir) -> Option<bool> {
    let holder = region.parent(ir)?;
    let fields = holder.def(ir)?.regions;
    let field = fields.get(region.position(ir)).or(fields.last())?;
    Some(
        (holder == caller || holder.has::<dyn RegionBranch>(ir))
            && !holder.has::<SingleBlock>(ir)
            && !field.graph
            && field.blocks.max == usize::MAX,
    )
}

/// Whether each argument and each returned value has the type that is needed, or can be cast to it.
fn has_matching_types(site: &CallSite, body: Region, ir: &Ir) -> Option<bool> {
    let dialect = inliner_of(site.call, ir)?;
    let can_pass = |values: &[Value], receivers: &[Value]| {
        values.len() == receivers.len()
            && values.iter().zip(receivers).all(|(&value, receiver)| {
                value.ty(ir) == receiver.ty(ir) || dialect.cast(ir, value, receiver.ty(ir)).is_some()
            })
    };
    let arguments = site.call.interface::<dyn Call>(ir)?.arguments(ir);
    // In a graph, a call may be passed its own result.
    let is_circular = arguments.iter().any(|value| value.defining_op(ir) == Some(site.call));
    Some(
        !is_circular
            && can_pass(arguments, body.arguments(ir))
            && returns(body, ir).all(|exit| can_pass(exit.operands(ir), site.call.results(ir))),
    )
}
