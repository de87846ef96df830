//! The calls of a function, and whether each may run more than once.

use crate::analysis::components;
use crate::interfaces::{Call, Function};
use crate::ir::{Block, Ir, Op, Region, SideSet};

pub(super) struct PendingCall {
    pub(super) call: Op,
    pub(super) repeats: bool,
}

/// The calls within `body`, which itself `repeats` or not. Those of one block are in order.
pub(super) fn calls_in(body: Region, repeats: bool, ir: &Ir) -> Vec<PendingCall> {
    let mut calls = Vec::new();
    let mut pending = vec![(body, repeats)];
    while let Some((region, repeats)) = pending.pop() {
        let cyclic = blocks_on_cycles(region, ir);
        for block in region.blocks(ir) {
            let repeats = repeats || cyclic.contains(block);
            for op in block.ops(ir) {
                if op.has::<dyn Call>(ir) {
                    calls.push(PendingCall { call: op, repeats });
                }
                if !op.regions(ir).is_empty() && !op.has::<dyn Function>(ir) {
                    let repeats = repeats || !op.runs_one_region_once(ir);
                    pending.extend(op.regions(ir).iter().map(|&inner| (inner, repeats)));
                }
            }
        }
    }
    calls
}

fn blocks_on_cycles(region: Region, ir: &Ir) -> SideSet<Block> {
    let mut cyclic = SideSet::default();
    if region.only_block(ir).is_none() {
        let components = components(region.blocks(ir), |block| block.successors(ir).iter().copied());
        for block in components.into_iter().filter(|it| it.is_cyclic).flat_map(|it| it.vertices) {
            cyclic.insert(block);
        }
    }
    cyclic
}
