//! Post-dominance: dominance along reversed edges, from an exit that is made up for each region.
//!
//! The blocks without successors lead to that exit. So does one block of each loop that nothing leaves, which puts
//! every block in the tree.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::components::components;
use super::dominance::{immediate_dominators, subtrees};
use crate::ir::{Analysis, Block, Ir, Op, Region, SideTable};

/// Which blocks lie on every path from another out of its region, for all regions within an op.
#[derive(Debug)]
pub struct PostDominance {
    /// For the regions of several blocks.
    nodes: FxHashMap<Block, Node>,
}

#[derive(Debug)]
struct Node {
    region: Region,
    parent: Option<Block>,
    subtree: Range<u32>,
}

impl Analysis for PostDominance {
    fn compute(root: Op, ir: &Ir) -> PostDominance {
        let mut analysis = PostDominance { nodes: FxHashMap::default() };
        for region in root.branching_regions(ir) {
            analysis.add(region, ir);
        }
        analysis
    }
}

impl PostDominance {
    /// Whether every path from `b` out of its region passes `a`.
    pub fn post_dominates(&self, a: Block, b: Block) -> bool {
        let nodes = self.nodes.get(&a).zip(self.nodes.get(&b));
        a == b || nodes.is_some_and(|(a, b)| a.region == b.region && a.subtree.contains(&b.subtree.start))
    }

    /// The closest other block that post-dominates `block`.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes.get(&block)?.parent
    }

    fn add(&mut self, region: Region, ir: &Ir) {
        let exits = exits(region, ir);
        // By number in a depth-first walk, which starts at the made-up exit.
        let mut blocks = vec![None];
        let mut walk_parents = vec![0];
        let mut numbers = SideTable::default();
        let mut pending: Vec<(Block, u32)> = exits.iter().map(|&exit| (exit, 0)).collect();
        while let Some((block, parent)) = pending.pop() {
            let number = blocks.len() as u32;
            if *numbers.entry(block).get_or_insert(number) == number {
                blocks.push(Some(block));
                walk_parents.push(parent);
                pending.extend(block.predecessors(ir).map(|earlier| (earlier, number)));
            }
        }
        let successors = |at: usize| {
            let real = blocks[at].into_iter().flat_map(|block| block.successors(ir));
            let made_up = blocks[at].filter(|block| exits.contains(block)).map(|_| 0);
            real.filter_map(|&next| numbers.get(next)).chain(made_up)
        };
        let parents = immediate_dominators(&walk_parents, successors);
        for ((&block, &parent), subtree) in blocks.iter().zip(&parents).zip(subtrees(&parents)) {
            let Some(block) = block else { continue };
            self.nodes.insert(block, Node { region, parent: blocks[parent as usize], subtree });
        }
    }
}

/// A block of each strongly connected component that leads to no other.
fn exits(region: Region, ir: &Ir) -> FxHashSet<Block> {
    let mut exits = FxHashSet::default();
    let mut earlier = FxHashSet::default();
    for component in components(region.blocks(ir), |block| block.successors(ir).iter().copied()) {
        let mut successors = component.vertices.iter().flat_map(|block| block.successors(ir));
        if !successors.any(|next| earlier.contains(next)) {
            exits.extend(component.vertices.last().copied());
        }
        earlier.extend(component.vertices);
    }
    exits
}
