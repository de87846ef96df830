//! Where values from some blocks of a region may meet others: their iterated dominance frontier.
//!
//! After Sreedhar and Gao, "A Linear Time Algorithm for Placing φ-Nodes" (1995), the frontier of a block is where the
//! edges from its subtree lead that go no deeper in the dominator tree than the block is. The deepest blocks come
//! first, so no subtree is searched twice.
//!
//! To walk a subtree for each slot would be quadratic, and so would be the frontiers of nested loops if they were
//! stored. So the edges are sorted by their sources' places in the tree's pre-order, and a tree of minima finds just
//! those of a subtree that count.

use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashSet;

use super::minima::Minima;
use crate::analysis::DominatorTree;
use crate::ir::{Block, Ir, Region};

pub(super) struct Flow {
    pub(super) tree: DominatorTree,
    /// By place in the pre-order.
    depths: Vec<u32>,
    least_depths: Minima,
    /// The place of each edge's source, and its target.
    edges: Vec<(u32, Block)>,
    /// By edge, the least depth of a block above its source for which it counts.
    counts_from: Minima,
}

impl Flow {
    pub(super) fn new(region: Region, ir: &Ir) -> Flow {
        let tree = DominatorTree::new(region, ir);
        let order = tree.pre_order();
        let place = |block| tree.subtree(block).map_or(0, |range| range.start as usize);
        let mut depths = Vec::new();
        for &block in &order {
            depths.push(tree.parent(block).map_or(0, |parent| depths[place(parent)] + 1));
        }
        let least_depths = Minima::new(&depths);
        let mut edges = Vec::new();
        let mut counts_from = Vec::new();
        // By the place of a target, that of the last source of an edge to it.
        let mut last_sources = vec![None; order.len()];
        for (source, block) in order.iter().enumerate() {
            for &target in block.successors(ir) {
                // Of the edges from one subtree to one target, only the first counts.
                let without_earlier = match last_sources[place(target)].replace(source) {
                    Some(earlier) => least_depths.least(earlier + 1..source + 1).unwrap_or(u32::MAX),
                    None => 0,
                };
                edges.push((source as u32, target));
                counts_from.push(without_earlier.max(depths[place(target)]));
            }
        }
        Flow { depths, least_depths, edges, counts_from: Minima::new(&counts_from), tree }
    }

    /// The depth of the nearest block that dominates all of `blocks` that are reachable.
    pub(super) fn common_depth(&self, blocks: impl Iterator<Item = Block> + Clone) -> u32 {
        let places = blocks.filter_map(|block| Some(self.tree.subtree(block)?.start as usize));
        let Some((first, last)) = places.clone().min().zip(places.max()) else { return 0 };
        self.least_depths.least(first + 1..last + 1).map_or(self.depths[first], |below| below - 1)
    }

    /// That part of the iterated frontier of `sources` that lies deeper than `floor`.
    pub(super) fn joins(&self, sources: impl Iterator<Item = Block>, floor: u32) -> FxHashSet<Block> {
        let with_depth = |block| {
            let subtree = self.tree.subtree(block)?;
            Some((self.depths[subtree.start as usize], subtree.start, subtree.end)).filter(|it| it.0 > floor)
        };
        let first_edge_from = |place: u32| self.edges.partition_point(|&(source, _)| source < place);
        let mut pending: BinaryHeap<_> = sources.filter_map(with_depth).collect();
        let mut joins = FxHashSet::default();
        // The outermost subtrees that have been searched, as the start and the end of their places.
        let mut searched = BTreeMap::new();
        while let Some((depth, start, end)) = pending.pop() {
            let mut gap_start = start;
            for (gap_end, next_start) in searched.extract_if(start..end, |_, _| true).chain([(end, end)]) {
                for edge in
                    self.counts_from.at_most(depth, first_edge_from(gap_start)..first_edge_from(gap_end))
                {
                    let join = self.edges[edge].1;
                    pending.extend(with_depth(join).filter(|_| joins.insert(join)));
                }
                gap_start = next_start;
            }
            searched.insert(start, end);
        }
        joins
    }
}
