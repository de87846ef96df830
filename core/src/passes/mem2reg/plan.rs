//! Which value each load of one slot sees, and which blocks need an argument for it.
//!
//! A block ends with the value of its last store or, if values meet in it, of its new argument. Any other block ends
//! with that of the nearest such block that dominates it. A block gets its argument only once a load, or another such
//! argument, turns out to need it, which prunes as liveness would.
//!
//! Most slots are used in a small part of the region, and written there before they are read. So joins are first
//! sought only below the block that dominates all accesses, and further out only if a value comes in from there.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use super::uses::{SlotUse, Uses};
use crate::analysis::DominatorTree;
use crate::ir::{Block, Ir, Op, Use};

/// Where a value of the slot comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Initial,
    /// The access at this position in the plan.
    Store(usize),
    /// A new argument of this block.
    Join(Block),
}

pub(super) struct Plan {
    /// Each after those that dominate it, with what it reads if it does.
    pub(super) accesses: Vec<(SlotUse, Option<Source>)>,
    pub(super) others: Vec<SlotUse>,
    pub(super) joins: Vec<Join>,
}

/// A block that needs an argument, with what each edge into it passes.
pub(super) struct Join {
    pub(super) block: Block,
    pub(super) edges: Vec<(Use, Source)>,
}

impl Plan {
    /// There is none if a block needs an argument that a branch to it can't pass.
    pub(super) fn new(allocation: Op, uses: Uses, flow: &Flow, ir: &Ir) -> Option<Plan> {
        let Uses { mut accesses, others } = uses;
        let place = |block| (flow.tree.subtree(block).map_or(u32::MAX, |range| range.start), block);
        let in_block = |a: Op, b: Op| b.is_before(ir, a).cmp(&a.is_before(ir, b));
        accesses.sort_by(|a, b| match a.block == b.block {
            true => in_block(a.anchor, b.anchor),
            false => Ord::cmp(&place(a.block), &place(b.block)),
        });
        let near = flow.common_depth(accesses.iter().map(|access| access.block));
        let home = flow.common_depth(allocation.block(ir).into_iter());
        let mut plan = Plan::below(near, &accesses, flow, ir)?;
        if near != home && plan.needs_initial_value() {
            plan = Plan::below(home, &accesses, flow, ir)?;
        }
        Some(Plan { others, ..plan })
    }

    /// The plan if the slot has its initial value wherever control comes to the depth `floor` of the dominator tree.
    fn below(floor: u32, accesses: &[SlotUse], flow: &Flow, ir: &Ir) -> Option<Plan> {
        let mut sources = None;
        let mut planned = Vec::new();
        let mut last_store: Option<(Block, usize)> = None;
        for (index, &access) in accesses.iter().enumerate() {
            let source = access.reads().then(|| match last_store {
                // No order holds where control never comes.
                _ if !flow.tree.is_reachable(access.block) => Source::Initial,
                Some((block, store)) if block == access.block => Source::Store(store),
                _ => {
                    sources.get_or_insert_with(|| Sources::new(accesses, floor, flow)).at_start(access.block)
                }
            });
            if access.writes() {
                last_store = Some((access.block, index));
            }
            planned.push((access, source));
        }
        let needed = planned.iter().filter_map(|&(_, source)| source).collect();
        let joins = sources.map_or(Some(Vec::new()), |sources| sources.needed_joins(needed, ir))?;
        Some(Plan { accesses: planned, others: Vec::new(), joins })
    }

    fn needs_initial_value(&self) -> bool {
        let read = self.accesses.iter().filter_map(|&(_, source)| source);
        let passed = self.joins.iter().flat_map(|join| &join.edges).map(|&(_, source)| source);
        read.chain(passed).any(|source| source == Source::Initial)
    }
}

/// The value of the slot at the borders of each block.
struct Sources<'a> {
    tree: &'a DominatorTree,
    joins: FxHashSet<Block>,
    /// From each place in the tree's pre-order on, what the blocks end with.
    stretches: Vec<(u32, Source)>,
}

impl<'a> Sources<'a> {
    fn new(accesses: &[SlotUse], floor: u32, flow: &'a Flow) -> Sources<'a> {
        let tree = &flow.tree;
        let writes = accesses.iter().enumerate().filter(|(_, access)| access.writes());
        let last_stores: FxHashMap<Block, usize> =
            writes.map(|(index, access)| (access.block, index)).collect();
        let joins = flow.joins(last_stores.keys().copied(), floor);
        let stores = last_stores.iter().map(|(&block, &store)| (block, Source::Store(store)));
        let only_joins = joins.iter().filter(|join| !last_stores.contains_key(join));
        let mut subtrees: Vec<_> = (stores.chain(only_joins.map(|&join| (join, Source::Join(join)))))
            .filter_map(|(block, source)| Some((tree.subtree(block)?, source)))
            .collect();
        subtrees.sort_unstable_by_key(|(range, _)| range.start);
        // One past them all closes those that are still open.
        subtrees.push((u32::MAX..u32::MAX, Source::Initial));
        let mut stretches = vec![(0, Source::Initial)];
        let mut open: Vec<(u32, Source)> = Vec::new();
        for (range, source) in subtrees {
            while let Some((end, _)) = open.pop_if(|(end, _)| *end <= range.start) {
                stretches.push((end, open.last().map_or(Source::Initial, |&(_, outer)| outer)));
            }
            stretches.push((range.start, source));
            open.push((range.end, source));
        }
        Sources { tree, joins, stretches }
    }

    fn at_end(&self, block: Block) -> Source {
        let Some(range) = self.tree.subtree(block) else { return Source::Initial };
        self.stretches[self.stretches.partition_point(|&(start, _)| start <= range.start) - 1].1
    }

    fn at_start(&self, block: Block) -> Source {
        if self.joins.contains(&block) {
            return Source::Join(block);
        }
        self.tree.parent(block).map_or(Source::Initial, |dominator| self.at_end(dominator))
    }

    /// The joins among `needed`, and those that they need in turn.
    fn needed_joins(&self, mut needed: Vec<Source>, ir: &Ir) -> Option<Vec<Join>> {
        let mut joins = Vec::new();
        let mut seen = FxHashSet::default();
        while let Some(source) = needed.pop() {
            let Source::Join(block) = source else { continue };
            if !seen.insert(block) {
                continue;
            }
            if !block.can_gain_arguments(ir) {
                return None;
            }
            let passed = |edge: Use| Some((edge, self.at_end(edge.op.block(ir)?)));
            let edges: Vec<(Use, Source)> = block.uses(ir).map(passed).collect::<Option<_>>()?;
            needed.extend(edges.iter().map(|&(_, source)| source));
            joins.push(Join { block, edges });
        }
        Some(joins)
    }
}
