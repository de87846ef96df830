//! The natural loops among the blocks of a region.
//!
//! An edge to a block that dominates its source is a back edge, and the loop of that header is all that reaches one of
//! its back edges without passing it. Inner loops are found first, and each then counts as its header alone, after
//! Tarjan, "Testing Flow Graph Reducibility" (1974). So a block is looked at once, however deep it lies.

use rustc_hash::FxHashMap;

use super::DominatorTree;
use crate::ir::{Analysis, Block, Ir, Op, Region};

/// The loops that branches form, for all regions within an op. A loop is named by its header, the one block through
/// which it is entered; a cycle with several entries is none.
#[derive(Debug, Default)]
pub struct Loops {
    headers: Vec<Block>,
    loops: FxHashMap<Block, Loop>,
    innermost: FxHashMap<Block, Block>,
}

#[derive(Debug, Default)]
struct Loop {
    parent: Option<Block>,
    depth: usize,
    latches: Vec<Block>,
    /// The blocks that lie directly in it, and the headers of the loops that do.
    members: Vec<Block>,
}

impl Analysis for Loops {
    fn compute(root: Op, ir: &Ir) -> Loops {
        let mut loops = Loops::default();
        for region in root.branching_regions(ir) {
            loops.add(region, ir);
        }
        loops
    }
}

impl Loops {
    /// All loops, each before those in it.
    pub fn headers(&self) -> &[Block] {
        &self.headers
    }

    /// The innermost loop of its region that holds `block`.
    pub fn innermost(&self, block: Block) -> Option<Block> {
        self.innermost.get(&block).copied()
    }

    /// The loop right around that of `header`.
    pub fn parent(&self, header: Block) -> Option<Block> {
        self.loops.get(&header)?.parent
    }

    /// How many loops of its region hold `block`.
    pub fn depth(&self, block: Block) -> usize {
        self.innermost(block).map_or(0, |header| self.loops[&header].depth)
    }

    /// The blocks of the loop that branch back to `header`.
    pub fn latches(&self, header: Block) -> &[Block] {
        self.loops.get(&header).map_or(&[], |found| &found.latches)
    }

    /// All blocks of the loop, `header` first.
    pub fn blocks(&self, header: Block) -> Vec<Block> {
        let mut blocks = Vec::from_iter(self.loops.contains_key(&header).then_some(header));
        let mut next = 0;
        while let Some(block) = blocks.get(next) {
            blocks.extend(self.loops.get(block).into_iter().flat_map(|inner| &inner.members));
            next += 1;
        }
        blocks
    }

    fn add(&mut self, region: Region, ir: &Ir) {
        let tree = DominatorTree::new(region, ir);
        let predecessors = |block: Block| block.predecessors(ir).filter(|&it| tree.is_reachable(it));
        let order = tree.pre_order();
        // For a block of a loop that has been found, the header of some loop around it.
        let mut collapsed = FxHashMap::default();
        for &header in order.iter().rev() {
            let mut latches: Vec<Block> =
                predecessors(header).filter(|&it| tree.dominates(header, it)).collect();
            if latches.is_empty() {
                continue;
            }
            latches.sort_by_key(|&latch| tree.subtree(latch).map(|range| range.start));
            latches.dedup();
            self.innermost.insert(header, header);
            let mut members = Vec::new();
            let mut pending = latches.clone();
            while let Some(block) = pending.pop() {
                let member = outermost(block, &mut collapsed);
                if member == header {
                    continue;
                }
                collapsed.insert(member, header);
                members.push(member);
                match self.loops.get_mut(&member) {
                    Some(inner) => inner.parent = Some(header),
                    None => _ = self.innermost.insert(member, header),
                }
                pending.extend(predecessors(member));
            }
            self.loops.insert(header, Loop { latches, members, ..Loop::default() });
        }
        for header in order {
            let depth = 1 + self.parent(header).map_or(0, |parent| self.depth(parent));
            let Some(found) = self.loops.get_mut(&header) else { continue };
            found.depth = depth;
            self.headers.push(header);
        }
    }
}

/// What stands for `block` by now. The way there is halved for the next time.
fn outermost(mut block: Block, collapsed: &mut FxHashMap<Block, Block>) -> Block {
    while let Some(&parent) = collapsed.get(&block) {
        let next = collapsed.get(&parent).copied().unwrap_or(parent);
        collapsed.insert(block, next);
        block = next;
    }
    block
}
