//! Which values may still be used at the borders of each block.
//!
//! Each value is followed from its uses back to its definition, after Brandner et al., "Computing Liveness Sets for
//! SSA-Form Programs" (2011). That needs no fixed point, and takes as long as the sets are large.
//!
//! A use within an op's regions counts as a use by that op too. Where those regions may run again, or one after
//! another, the value is live throughout them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Analysis, Block, Ir, Op, Value};

/// The values that are live into and out of each block within an op. What a branch passes is used by the branch, and
/// a block's arguments are defined in it.
#[derive(Debug, Default)]
pub struct Liveness {
    live_in: Sets,
    live_out: Sets,
}

/// Values come in ascending order, so each list is sorted, and the current value is in it only if it is its last.
#[derive(Debug, Default)]
struct Sets(FxHashMap<Block, Vec<Value>>);

impl Sets {
    fn insert(&mut self, block: Block, value: Value) -> bool {
        let set = self.0.entry(block).or_default();
        let is_new = set.last() != Some(&value);
        if is_new {
            set.push(value);
        }
        is_new
    }

    fn get(&self, block: Block) -> &[Value] {
        self.0.get(&block).map_or(&[], Vec::as_slice)
    }
}

impl Analysis for Liveness {
    fn compute(root: Op, ir: &Ir) -> Liveness {
        let mut uses: Vec<(Value, Op)> = Vec::new();
        for user in root.walk(ir).skip(1) {
            uses.extend(user.operands(ir).iter().map(|&value| (value, user)));
        }
        uses.sort_unstable();
        let mut liveness = Liveness::default();
        let mut holders = FxHashSet::default();
        for (value, mut user) in uses {
            while let Some(block) = user.block(ir) {
                liveness.extend_to(block, value, ir);
                let Some(holder) = block.parent(ir).filter(|_| block.region(ir) != value.region(ir)) else {
                    break;
                };
                if !holders.insert((value, holder)) {
                    break;
                }
                liveness.keep_within(holder, value, ir);
                if holder == root {
                    break;
                }
                user = holder;
            }
        }
        liveness
    }
}

impl Liveness {
    /// The values from elsewhere that `block`, or something after it, may use. They are sorted.
    pub fn live_in(&self, block: Block) -> &[Value] {
        self.live_in.get(block)
    }

    /// The values that something after `block` may use, before control leaves the op that holds it. They are sorted.
    pub fn live_out(&self, block: Block) -> &[Value] {
        self.live_out.get(block)
    }

    /// Whether `value` may be used after `op`, in that op's region or further out. It takes time for each use.
    pub fn is_live_after(&self, value: Value, op: Op, ir: &Ir) -> bool {
        for outer in std::iter::once(op).chain(op.ancestors(ir)) {
            let Some(block) = outer.block(ir) else { break };
            let is_later = |user: Op| outer.is_before(ir, user);
            if self.live_out(block).binary_search(&value).is_ok()
                || value.users(ir).any(|user| is_later(user) || user.ancestors(ir).any(is_later))
            {
                return true;
            }
            if block.region(ir) == value.region(ir) {
                break;
            }
        }
        false
    }

    /// Makes `value` live on every path from its definition, or from the region's entry, to `block`.
    fn extend_to(&mut self, block: Block, value: Value, ir: &Ir) {
        let home = value.block(ir);
        let mut pending = smallvec::SmallVec::<[Block; 8]>::from_slice(&[block]);
        while let Some(block) = pending.pop() {
            if Some(block) == home || !self.live_in.insert(block, value) {
                continue;
            }
            for predecessor in block.predecessors(ir) {
                self.live_out.insert(predecessor, value);
                pending.push(predecessor);
            }
        }
    }

    fn keep_within(&mut self, holder: Op, value: Value, ir: &Ir) {
        if !holder.runs_one_region_once(ir) {
            for block in holder.blocks(ir) {
                self.live_in.insert(block, value);
                self.live_out.insert(block, value);
            }
        }
    }
}
