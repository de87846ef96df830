//! All that is done with a slot, through its pointer and the aliases of that.

use rustc_hash::FxHashSet;

use crate::interfaces::RegionBranch;
use crate::ir::{Block, Dyn, Ir, Op, Region, Value};
use crate::slots::{Access, Slot, SlotUser};

#[derive(Clone, Copy)]
pub(super) struct SlotUse {
    pub(super) user: Dyn<dyn SlotUser>,
    /// With the pointer that `user` has.
    pub(super) slot: Slot,
    pub(super) access: Access,
    /// The op of the slot's region that is `user` or holds it, and its block.
    pub(super) anchor: Op,
    pub(super) block: Block,
}

impl SlotUse {
    pub(super) fn reads(&self) -> bool {
        matches!(self.access, Access::Load | Access::Update)
    }

    pub(super) fn writes(&self) -> bool {
        matches!(self.access, Access::Store | Access::Update)
    }
}

#[derive(Default)]
pub(super) struct Uses {
    /// Those that read or write.
    pub(super) accesses: Vec<SlotUse>,
    /// The rest, each alias before its users.
    pub(super) others: Vec<SlotUse>,
}

/// Why a slot must stay in memory.
pub(super) enum Obstacle {
    User(Op),
    /// A branch is going to pass its pointer.
    Passed,
}

impl Uses {
    pub(super) fn of(
        slot: Slot,
        region: Region,
        is_passed: impl Fn(Value) -> bool,
        ir: &Ir,
    ) -> Result<Uses, Obstacle> {
        let mut uses = Uses::default();
        let mut seen = FxHashSet::default();
        let mut pointers = vec![slot.pointer];
        while let Some(pointer) = pointers.pop() {
            if is_passed(pointer) {
                return Err(Obstacle::Passed);
            }
            for user in pointer.users(ir) {
                // An op that has the slot twice may store it in itself.
                let found =
                    classify(user, Slot { pointer, ..slot }, region, ir).filter(|_| seen.insert(user));
                let found = found.ok_or(Obstacle::User(user))?;
                if found.access == Access::Alias {
                    pointers.extend(user.results(ir));
                }
                let list =
                    if found.reads() || found.writes() { &mut uses.accesses } else { &mut uses.others };
                list.push(found);
            }
        }
        Ok(uses)
    }
}

fn classify(op: Op, slot: Slot, region: Region, ir: &Ir) -> Option<SlotUse> {
    let user = op.interface::<dyn SlotUser>(ir)?;
    let access = user.access(ir, slot)?;
    let can_be_erased = match access {
        Access::Load => op.results(ir).len() == 1,
        Access::Alias => true,
        _ => !op.is_used(ir),
    };
    let mut anchor = op;
    while anchor.parent_region(ir)? != region {
        // Only a region branch is known to run its regions before it ends.
        anchor = anchor.parent(ir).filter(|parent| parent.has::<dyn RegionBranch>(ir))?;
    }
    let found = SlotUse { user, slot, access, anchor, block: anchor.block(ir)? };
    let is_plain = op.regions(ir).is_empty() && op.successors(ir).is_empty();
    (can_be_erased && is_plain && (anchor == op || !found.writes())).then_some(found)
}
