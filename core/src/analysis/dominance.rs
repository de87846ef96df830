//! Dominance between blocks, ops and values.
//!
//! Each region has a tree of its own, after Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a
//! Flowgraph" (1979). A subtree is a range in a pre-order of the tree, so a query is two comparisons. Nothing recurses,
//! since a region may be a chain of a million blocks.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::ir::{Block, Definition, Ir, Op, Region, SideTable, Value};

const NONE: u32 = u32::MAX;

/// The dominator tree of one region's reachable blocks.
#[derive(Debug)]
pub struct DominatorTree {
    /// A block's number in a depth-first walk from the entry.
    numbers: SideTable<Block, u32>,
    /// By number, as are the fields below.
    blocks: Vec<Block>,
    /// The number of the immediate dominator.
    parents: Vec<u32>,
    /// The places of the block and of all that it dominates, in a pre-order of the tree.
    subtrees: Vec<Range<u32>>,
}

impl DominatorTree {
    /// Computes it in near-linear time, by the method of Lengauer and Tarjan with path compression.
    pub fn new(region: Region, ir: &Ir) -> DominatorTree {
        let mut numbers = SideTable::default();
        let mut blocks = Vec::new();
        let mut walk_parents = Vec::new();
        let mut pending: Vec<(Block, u32)> = region.entry(ir).map(|entry| (entry, 0)).into_iter().collect();
        while let Some((block, parent)) = pending.pop() {
            let number = blocks.len() as u32;
            if *numbers.entry(block).get_or_insert(number) == number {
                blocks.push(block);
                walk_parents.push(parent);
                let inside = block.successors(ir).iter().rev().filter(|next| next.region(ir) == Some(region));
                pending.extend(inside.map(|&next| (next, number)));
            }
        }
        let predecessors = |at: usize| blocks[at].predecessors(ir).filter_map(|block| numbers.get(block));
        let parents = immediate_dominators(&walk_parents, predecessors);
        let subtrees = subtrees(&parents);
        DominatorTree { numbers, blocks, parents, subtrees }
    }

    /// Whether some path leads from the entry to `block`.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers.contains(block)
    }

    /// Whether every path from the entry to `b` passes `a`; so also where there is no such path.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let Some(b) = self.numbers.get(b) else { return true };
        let Some(a) = self.numbers.get(a) else { return false };
        self.subtrees[a as usize].contains(&self.subtrees[b as usize].start)
    }

    /// The closest other block that dominates `block`.
    pub fn parent(&self, block: Block) -> Option<Block> {
        let number = self.numbers.get(block).filter(|&number| number > 0)?;
        Some(self.blocks[self.parents[number as usize] as usize])
    }

    /// The places in [`DominatorTree::pre_order`] of `block` and of all that it dominates.
    pub(crate) fn subtree(&self, block: Block) -> Option<Range<u32>> {
        Some(self.subtrees[self.numbers.get(block)? as usize].clone())
    }

    /// The reachable blocks, each followed at once by all that it dominates.
    pub fn pre_order(&self) -> Vec<Block> {
        let mut order = self.blocks.clone();
        for (&block, subtree) in self.blocks.iter().zip(&self.subtrees) {
            order[subtree.start as usize] = block;
        }
        order
    }
}

/// The range of each vertex's subtree in a pre-order. A parent has a lower number than its children.
pub(super) fn subtrees(parents: &[u32]) -> Vec<Range<u32>> {
    let mut sizes = vec![1; parents.len()];
    for vertex in (1..parents.len()).rev() {
        sizes[parents[vertex] as usize] += sizes[vertex];
    }
    let mut starts = vec![0; parents.len()];
    // For each vertex, where its next child starts.
    let mut next_free = vec![1; parents.len()];
    for vertex in 1..parents.len() {
        let parent = parents[vertex] as usize;
        starts[vertex] = next_free[parent];
        next_free[parent] += sizes[vertex];
        next_free[vertex] = starts[vertex] + 1;
    }
    starts.into_iter().zip(sizes).map(|(start, size)| start..start + size).collect()
}

/// Vertices are numbered by a depth-first walk, in which each has the parent `walk_parents[v]`.
pub(super) fn immediate_dominators<P: Iterator<Item = u32>>(
    walk_parents: &[u32],
    predecessors: impl Fn(usize) -> P,
) -> Vec<u32> {
    let count = walk_parents.len();
    let mut forest =
        Forest { ancestor: vec![NONE; count], best: (0..count as u32).collect(), path: Vec::new() };
    // The semidominator: the least vertex from which a path leads here through greater vertices alone.
    let mut semi: Vec<u32> = (0..count as u32).collect();
    let mut dominator = vec![0; count];
    // By vertex, a linked list of those whose semidominator it is.
    let mut bucket = vec![NONE; count];
    let mut next_in_bucket = vec![NONE; count];
    for vertex in (1..count).rev() {
        for predecessor in predecessors(vertex) {
            semi[vertex] = semi[vertex].min(semi[forest.lowest(predecessor, &semi)]);
        }
        next_in_bucket[vertex] = std::mem::replace(&mut bucket[semi[vertex] as usize], vertex as u32);
        let parent = walk_parents[vertex];
        forest.ancestor[vertex] = parent;
        let mut waiting = std::mem::replace(&mut bucket[parent as usize], NONE);
        while waiting != NONE {
            let lowest = forest.lowest(waiting, &semi);
            dominator[waiting as usize] =
                if semi[lowest] < semi[waiting as usize] { lowest as u32 } else { parent };
            waiting = next_in_bucket[waiting as usize];
        }
    }
    // Where it is not the semidominator, a vertex has the dominator of the one that was noted for it.
    for vertex in 1..count {
        if dominator[vertex] != semi[vertex] {
            dominator[vertex] = dominator[dominator[vertex] as usize];
        }
    }
    dominator
}

/// The part of the depth-first tree that has been processed, with compressed paths: the paper's `link` and `eval`.
struct Forest {
    ancestor: Vec<u32>,
    /// The vertex of least semidominator on the path that the link to `ancestor` stands for.
    best: Vec<u32>,
    /// A buffer, in place of recursion.
    path: Vec<usize>,
}

impl Forest {
    /// The vertex of least semidominator on the path from `vertex` up to, but without, its root.
    fn lowest(&mut self, vertex: u32, semi: &[u32]) -> usize {
        let mut at = vertex as usize;
        while self.ancestor.get(self.ancestor[at] as usize).is_some_and(|&above| above != NONE) {
            self.path.push(at);
            at = self.ancestor[at] as usize;
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below] as usize;
            if semi[self.best[above] as usize] < semi[self.best[below] as usize] {
                self.best[below] = self.best[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.best[vertex as usize] as usize
    }
}

/// Answers dominance across nested regions, and computes each region's tree when it is first needed.
///
/// It does not notice changes to the branches between blocks: drop it after any.
#[derive(Debug, Default)]
pub struct Dominance {
    trees: FxHashMap<Region, DominatorTree>,
}

impl Dominance {
    /// The tree of `region`.
    pub fn tree(&mut self, region: Region, ir: &Ir) -> &DominatorTree {
        self.trees.entry(region).or_insert_with(|| DominatorTree::new(region, ir))
    }

    /// Whether some path leads to `block` from the entry of its region.
    pub fn is_reachable(&mut self, block: Block, ir: &Ir) -> bool {
        block.prev(ir).is_none()
            || block.region(ir).is_some_and(|region| self.tree(region, ir).is_reachable(block))
    }

    /// Whether `value` may be an operand of `user`.
    #[inline]
    pub fn is_available(&mut self, value: Value, user: Op, ir: &Ir) -> bool {
        let (home, definer) = match value.definition(ir) {
            Definition::Result(op, _) if op.is_before(ir, user) => return true,
            Definition::Result(op, _) => (op.block(ir), Some(op)),
            Definition::Argument(block, _) => (Some(block), None),
            Definition::Pending => return false,
        };
        let Some(home) = home else { return false };
        let region = home.region(ir);
        for op in std::iter::once(user).chain(user.ancestors(ir)) {
            let Some(block) = op.block(ir) else { break };
            if block == home {
                return definer.is_none_or(|definer| definer.is_before(ir, op))
                    || region.is_some_and(|region| region.is_graph(ir));
            }
            if let Some(region) = region.filter(|&region| block.region(ir) == Some(region)) {
                return home.is_entry(ir) || self.tree(region, ir).dominates(home, block);
            }
        }
        false
    }
}
