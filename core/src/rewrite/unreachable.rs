//! Erasing blocks that nothing leads to.
//!
//! A search of the whole region finds them all, but is too slow to repeat after each branch that is decided. So the
//! search also numbers the blocks in reverse post-order. Then each live block but the entry has a live predecessor
//! with a lower number, and a block that loses an edge need only look for another such: it is dead if nothing earlier
//! leads to it. That finds whole dead loops, and looks at little more than it erases.
//!
//! A loop with two entries may lose its earlier one and live on through the other. Its blocks are then renumbered to
//! make the rule hold again, for which the numbers leave gaps.
//!
//! The numbers go stale as patterns add blocks and edges. In doubt a block counts as live, until the next search.

use std::collections::BTreeSet;
use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Ir, Op, Region, Result, SideSet, SideTable};

/// How far apart the numbers are at first.
const GAP: u64 = 1 << 32;

#[derive(Default)]
pub(super) struct Reachability {
    /// They grow along the reverse post-order of each region.
    numbers: SideTable<Block, u64>,
}

impl Reachability {
    /// Erases the blocks within `root` that no path from their region's entry reaches, and says whether there were any.
    pub(super) fn erase_unreachable(&mut self, root: Op, ir: &mut Ir) -> Result<bool> {
        // Inner regions come first, so that none has gone with a block around it.
        let branching: Vec<Region> = root.branching_regions(ir).collect();
        self.numbers = SideTable::default();
        let mut has_erased = false;
        for region in branching {
            for (place, block) in (0..).zip(post_order(region, ir).into_iter().rev()) {
                *self.numbers.entry(block) = Some(place * GAP);
            }
            let dead: Vec<Block> = region.blocks(ir).filter(|&block| !self.numbers.contains(block)).collect();
            ir.erase_together(&[], &dead)?;
            has_erased |= !dead.is_empty();
        }
        Ok(has_erased)
    }

    /// Erases what has become unreachable now that `source` may no longer branch to `targets`. Gives the blocks that
    /// stay, with fewer predecessors.
    pub(super) fn erase_cut_off(&mut self, source: Block, targets: &[Block], ir: &mut Ir) -> Vec<Block> {
        let mut survivors = Vec::new();
        // They are taken by number, so that a block where many dead ones meet is looked at once, after them all.
        let mut suspects = BTreeSet::new();
        for &target in targets.iter().filter(|target| !target.is_erased(ir)) {
            survivors.push(target);
            // No block owes its life to a back edge.
            if self.is_earlier(source, target) {
                suspects.insert((self.numbers.get(target), target));
            }
        }
        let mut dead = FxHashSet::default();
        let mut dead_in_order = Vec::new();
        while let Some((_, suspect)) = suspects.pop_first() {
            for block in self.dead_with(suspect, &dead, ir) {
                dead.insert(block);
                dead_in_order.push(block);
                survivors.extend(block.successors(ir));
                suspects.extend(block.successors(ir).iter().map(|&next| (self.numbers.get(next), next)));
            }
        }
        // A dead block that was missed may still use their values. Then they go with it, at the next search.
        let _still_used = ir.erase_together(&[], &dead_in_order);
        survivors.retain(|block| !block.is_erased(ir));
        survivors
    }

    /// `suspect` and all that leads to it, if that holds neither the entry nor an earlier block. Else nothing.
    fn dead_with(&mut self, suspect: Block, dead: &FxHashSet<Block>, ir: &Ir) -> Vec<Block> {
        if dead.contains(&suspect) {
            return Vec::new();
        }
        let mut found = vec![suspect];
        // For each block that was found, the next on its way to the suspect.
        let mut leads_to = FxHashMap::default();
        let mut searched = 0;
        while let Some(&block) = found.get(searched) {
            searched += 1;
            if block.is_entry(ir) {
                return Vec::new();
            }
            for predecessor in block.predecessors(ir).filter(|each| !dead.contains(each)) {
                if self.is_earlier(predecessor, suspect) {
                    let path: Vec<Block> = successors(Some(block), |at| leads_to.get(at).copied()).collect();
                    self.renumber(predecessor, &path);
                    return Vec::new();
                }
                if predecessor != suspect && !leads_to.contains_key(&predecessor) {
                    leads_to.insert(predecessor, block);
                    found.push(predecessor);
                }
            }
        }
        found
    }

    /// Makes the numbers grow from `start` along `path`. The last block keeps its own and the others' only fall, so
    /// no block loses an earlier predecessor.
    fn renumber(&mut self, start: Block, path: &[Block]) {
        let Some(low) = self.numbers.get(start) else { return };
        let Some((&end, between)) = path.split_last() else { return };
        let Some(high) = self.numbers.get(end) else { return };
        let step = (high - low) / path.len() as u64;
        for (place, &block) in (1..).zip(between) {
            *self.numbers.entry(block) = Some(low + place * step);
        }
    }

    /// Whether `a` may come before `b`.
    fn is_earlier(&self, a: Block, b: Block) -> bool {
        match (self.numbers.get(a), self.numbers.get(b)) {
            (Some(a), Some(b)) => a < b,
            _ => a != b,
        }
    }
}

/// The blocks that the entry of `region` leads to, each after those that a depth-first search enters from it.
fn post_order(region: Region, ir: &Ir) -> Vec<Block> {
    let mut order = Vec::new();
    let mut seen = SideSet::default();
    let mut path = Vec::new();
    if let Some(entry) = region.entry(ir) {
        seen.insert(entry);
        path.push((entry, entry.successors(ir).iter()));
    }
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&&next| seen.insert(next)) {
            Some(&next) => path.push((next, next.successors(ir).iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}
