//! What all slots of a region need to know of its branches.
//!
//! The dominance frontiers are found after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::analysis::DominatorTree;
use crate::ir::{Block, Ir, Region};

pub(super) struct Flow {
    region: Region,
    pub(super) tree: DominatorTree,
    frontiers: OnceCell<FxHashMap<Block, SmallVec<[Block; 2]>>>,
}

impl Flow {
    pub(super) fn new(region: Region, ir: &Ir) -> Flow {
        Flow { region, tree: DominatorTree::new(region, ir), frontiers: OnceCell::new() }
    }

    /// The blocks below `home` in which values from `sources` may meet others: their iterated dominance frontier.
    pub(super) fn joins(&self, mut sources: Vec<Block>, home: Block, ir: &Ir) -> FxHashSet<Block> {
        let frontiers = self.frontiers.get_or_init(|| self.find_frontiers(ir));
        let mut joins = FxHashSet::default();
        while let Some(source) = sources.pop() {
            for &join in frontiers.get(&source).into_iter().flatten() {
                if join != home && self.tree.dominates(home, join) && joins.insert(join) {
                    sources.push(join);
                }
            }
        }
        joins
    }

    fn find_frontiers(&self, ir: &Ir) -> FxHashMap<Block, SmallVec<[Block; 2]>> {
        let mut frontiers = FxHashMap::<Block, SmallVec<[Block; 2]>>::default();
        for join in self.region.blocks(ir) {
            let Some(dominator) = self.tree.parent(join) else { continue };
            for predecessor in join.predecessors(ir).filter(|&block| self.tree.is_reachable(block)) {
                let upwards = std::iter::successors(Some(predecessor), |&block| self.tree.parent(block));
                for block in upwards.take_while(|&block| block != dominator) {
                    let frontier = frontiers.entry(block).or_default();
                    // The way up from an earlier predecessor has been here.
                    if frontier.last() == Some(&join) {
                        break;
                    }
                    frontier.push(join);
                }
            }
        }
        frontiers
    }
}
