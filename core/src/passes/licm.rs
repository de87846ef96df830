//! Moving ops out of loops.

use super::Pass;
use crate::analysis::{DominatorTree, Loops, PostDominance};
use crate::interfaces::{Loop, Symbol};
use crate::ir::{InsertPoint, Ir, Op, Region, Result, Use, Value};
use crate::pass;
use crate::traits::{IsolatedFromAbove, Terminator};

/// Moves ops out of loops where they are speculatable, touch no memory and use nothing from the loop.
#[pass(name = "loop-invariant-code-motion", isolated, keeps = [Loops, PostDominance])]
#[derive(Debug)]
#[non_exhaustive]
pub struct LoopInvariantCodeMotion;

impl Pass for LoopInvariantCodeMotion {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        // Inner loops come first, so that an op can leave several.
        let candidates = root.walk_post_order(ir).filter(|&op| op != root && may_hoist_from(op, ir));
        for each in candidates.filter_map(|op| op.interface::<dyn Loop>(ir)).collect::<Vec<_>>() {
            for region in each.loop_regions(ir).to_vec() {
                hoist(region, *each, ir);
            }
        }
        Ok(())
    }
}

/// A loop that a handle names is left for the transformation that consumes it, which may need a perfect nest.
fn may_hoist_from(op: Op, ir: &Ir) -> bool {
    op.has::<dyn Loop>(ir)
        && !op.has::<IsolatedFromAbove>(ir)
        && (0..op.operands(ir).len()).all(|index| Use { op, index }.handle_role(ir).is_none())
}

fn hoist(region: Region, out_of: Op, ir: &mut Ir) {
    // In this order an op comes after the ops that it uses, so one sweep finds all.
    let blocks =
        region.only_block(ir).map_or_else(|| DominatorTree::new(region, ir).pre_order(), |only| vec![only]);
    for block in blocks {
        let mut next = block.first_op(ir);
        while let Some(op) = next {
            next = op.next(ir);
            if is_invariant(op, region, ir) {
                op.move_to(ir, InsertPoint::Before(out_of));
            }
        }
    }
}

fn is_invariant(op: Op, region: Region, ir: &Ir) -> bool {
    // What `op` and the ops in it can see is defined in `op`, directly in `region`, or outside the loop.
    let is_outside = |value: &Value| value.region(ir) != Some(region);
    !op.has::<Terminator>(ir)
        && !op.has::<dyn Symbol>(ir)
        && op.walk(ir).all(|each| each.operands(ir).iter().all(is_outside))
        && op.is_speculatable(ir)
        && op.is_effect_free(ir)
}
