//! Erasing blocks that nothing leads to.

use rustc_hash::FxHashSet;

use crate::ir::{Block, Ir, Region, Result};

/// Erases the blocks of `region` that no path from its entry reaches, and says whether there were any.
pub(super) fn erase_unreachable(region: Region, ir: &mut Ir) -> Result<bool> {
    if region.entry(ir) == region.last_block(ir) {
        return Ok(false);
    }
    let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(region.entry(ir)));
    while let Some(block) = pending.pop() {
        if reached.insert(block) {
            pending.extend(block.successors(ir));
        }
    }
    let dead: Vec<Block> = region.blocks(ir).filter(|block| !reached.contains(block)).collect();
    ir.erase_together(&[], &dead).map(|()| !dead.is_empty())
}

/// Erases those of `blocks` that have lost their last predecessor, and what only they led to. Gives the blocks
/// that are left with fewer predecessors. It looks no further than that, and so misses dead loops.
pub(super) fn erase_orphans(mut blocks: Vec<Block>, ir: &mut Ir) -> Vec<Block> {
    let (mut dead, mut in_order, mut survivors) = (FxHashSet::default(), Vec::new(), Vec::new());
    while let Some(block) = blocks.pop() {
        if block.is_erased(ir) || dead.contains(&block) {
            continue;
        }
        if !block.is_entry(ir) && block.predecessors(ir).all(|before| dead.contains(&before)) {
            dead.insert(block);
            in_order.push(block);
            blocks.extend(block.successors(ir));
        } else {
            survivors.push(block);
        }
    }
    // A dead loop may still use their values. Then they go with it, when the whole region is searched.
    let _kept = ir.erase_together(&[], &in_order);
    survivors.retain(|block| !block.is_erased(ir));
    survivors
}
