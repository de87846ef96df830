//! Names that tell where a loop lies: `_s1` for the second of siblings, `_r0` for an op's first region,
//! `_d2` for the third loop of a nest. They are the names that MLIR gives, so that both print the same text.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use odessa::prelude::*;
use odessa::text::Names;
use odessa::traits::IsolatedFromAbove;
use odessa::{Analyses, Analysis};

use super::{CanonicalLoopOp, NewCliOp, TileOp};

pub(super) fn of_handle(op: NewCliOp, ir: &Ir, names: &mut Names) {
    let handle = op.result(ir);
    let Some(definition) = handle.handle_definition(ir) else { return names.set(handle, "cli") };
    match definition.op.cast::<TileOp>(ir).map(|tile| tile.applyees(ir).len()) {
        Some(loops) if definition.index < loops => {
            names.set(handle, format_args!("grid{}", definition.index + 1))
        }
        Some(loops) => names.set(handle, format_args!("intratile{}", definition.index - loops + 1)),
        None if definition.op.is::<CanonicalLoopOp>(ir) => {
            let suffix = suffix(definition.op, ir, names.analyses());
            names.set(handle, format_args!("canonloop{suffix}"));
        }
        None => names.set(handle, "cli"),
    }
}

pub(super) fn of_induction_variable(op: CanonicalLoopOp, ir: &Ir, names: &mut Names) {
    if let Some(&counter) = op.body(ir).arguments(ir).first() {
        let suffix = suffix(*op, ir, names.analyses());
        names.set(counter, format_args!("iv{suffix}"));
    }
}

/// One op on the way from the enclosing function down to the loop.
struct Level {
    /// The position of the region that holds it, if the parent has several.
    region: Option<usize>,
    /// Its position among the ops with regions there, unless it is the only one.
    sibling: Option<usize>,
    is_loop: bool,
    /// How many loops of the same nest lie around it.
    depth: usize,
}

fn suffix(op: Op, ir: &Ir, analyses: &mut Analyses) -> String {
    let levels = levels(op, ir, analyses);
    let mut text = String::new();
    // Whether the text so far differs from the suffix of every loop around.
    let mut is_distinct = true;
    for (at, level) in levels.iter().enumerate() {
        if let Some(region) = level.region {
            let _ = write!(text, "_r{region}");
            is_distinct = true;
        }
        // Of a nest, only the innermost loop on the way shows its depth.
        let nest_goes_on = levels.get(at + 1).is_some_and(|next| next.depth > 0);
        if level.sibling.is_some() || level.is_loop && !nest_goes_on && !is_distinct {
            let _ = match level.depth {
                0 => write!(text, "_s{}", level.sibling.unwrap_or(0)),
                depth => write!(text, "_d{depth}"),
            };
            is_distinct = true;
        }
        is_distinct &= !level.is_loop;
    }
    text
}

/// From the outermost to `op` itself.
fn levels(op: Op, ir: &Ir, analyses: &mut Analyses) -> Vec<Level> {
    let path =
        std::iter::once(op).chain(op.ancestors(ir).take_while(|outer| !outer.has::<IsolatedFromAbove>(ir)));
    let path: Vec<(Op, Region)> = path.map_while(|op| Some((op, op.parent_region(ir)?))).collect();
    let mut loops_around = 0;
    let levels = path.into_iter().rev().map(|(op, region)| {
        let has_others = |parent: Op| parent.regions(ir).len() > 1 && !parent.has::<IsolatedFromAbove>(ir);
        let sibling =
            region.parent(ir).and_then(|parent| analyses.get::<Siblings>(parent, ir).0.get(&op).copied());
        let region = region.parent(ir).is_some_and(has_others).then(|| region.position(ir));
        let depth = if region.is_some() || sibling.is_some() { 0 } else { loops_around };
        let is_loop = op.is::<CanonicalLoopOp>(ir);
        loops_around = depth + usize::from(is_loop);
        Level { region, sibling, is_loop, depth }
    });
    levels.collect()
}

/// For each op with regions in a region that has several such, its position among them.
struct Siblings(HashMap<Op, usize>);

impl Analysis for Siblings {
    fn compute(parent: Op, ir: &Ir) -> Siblings {
        let containers = |&region: &Region| {
            let ops = flow_order(region, ir).flat_map(|block| block.ops(ir));
            ops.filter(|op| !op.regions(ir).is_empty()).collect::<Vec<_>>()
        };
        let lists = parent.regions(ir).iter().map(containers).filter(|list| list.len() > 1);
        Siblings(lists.flat_map(|list| list.into_iter().zip(0..)).collect())
    }
}

/// The reachable blocks in reverse post-order.
fn flow_order(region: Region, ir: &Ir) -> impl Iterator<Item = Block> {
    let mut stack: Vec<_> =
        region.entry(ir).map(|entry| (entry, entry.successors(ir).iter())).into_iter().collect();
    let mut seen = HashSet::new();
    let mut order = Vec::new();
    while let Some((block, successors)) = stack.last_mut() {
        match successors.find(|&&next| seen.insert(next)) {
            Some(&next) => stack.push((next, next.successors(ir).iter())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.into_iter().rev()
}
