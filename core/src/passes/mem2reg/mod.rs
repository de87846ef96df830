//! Promoting slots of memory to values, after Cytron et al., "Efficiently Computing Static Single Assignment Form and
//! the Control Dependence Graph" (1991).
//!
//! Each slot is done on its own, in three steps: `uses` finds what is done with it, `plan` works out which value each
//! load sees, and `promote` changes the IR. None of them walks the region, so a slot costs as much as its accesses and
//! the edges into the blocks where its values meet. Branches are changed once, when all slots of the region are done.
//!
//! A slot whose pointer is stored in another waits until that store is gone.

mod flow;
mod minima;
mod plan;
mod promote;
mod uses;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use self::flow::Flow;
use self::plan::Plan;
use self::promote::Promoter;
use self::uses::{Obstacle, Uses};
use super::{Pass, Statistic};
use crate::analysis::{Loops, PostDominance};
use crate::ir::{Dyn, Ir, Op, Region, Result};
use crate::pass;
use crate::slots::SlotAllocation;

/// Replaces memory that holds one value, and is only loaded and stored, by values and block arguments.
#[pass(name = "mem2reg", gives_way, isolated, keeps = [Loops, PostDominance])]
#[derive(Debug)]
#[non_exhaustive]
pub struct Mem2Reg {
    /// Slots that became values.
    #[statistic]
    promoted_slots: Statistic,
}

impl Pass for Mem2Reg {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        // Inner regions come first, since their slots may hold pointers to outer ones.
        let regions: Vec<Region> = root.walk_post_order(ir).flat_map(|op| op.regions(ir)).copied().collect();
        for region in regions {
            promote_slots(region, &self.promoted_slots, ir)?;
        }
        Ok(())
    }
}

fn promote_slots(region: Region, promoted: &Statistic, ir: &mut Ir) -> Result {
    let mut pending: VecDeque<Dyn<dyn SlotAllocation>> =
        region.ops(ir).filter_map(|op| op.interface::<dyn SlotAllocation>(ir)).collect();
    if pending.is_empty() || region.is_graph(ir) {
        return Ok(());
    }
    let flow = Flow::new(region, ir);
    let mut promoter = Promoter::default();
    let mut waiting = FxHashMap::<Op, Vec<Dyn<dyn SlotAllocation>>>::default();
    while let Some(allocation) = pending.pop_front() {
        let Some(slot) = allocation.slot(ir) else { continue };
        let uses = match Uses::of(slot, region, |pointer| promoter.is_passed(pointer), ir) {
            Ok(uses) => uses,
            Err(Obstacle::User(user)) => {
                waiting.entry(user).or_default().push(allocation);
                continue;
            }
            Err(Obstacle::Passed) => continue,
        };
        let Some(plan) = Plan::new(*allocation, uses, &flow, ir) else { continue };
        promoted.add(1);
        for erased in promoter.promote(allocation, slot, &plan, ir)? {
            pending.extend(waiting.remove(&erased).unwrap_or_default());
        }
    }
    promoter.finish(ir)
}
