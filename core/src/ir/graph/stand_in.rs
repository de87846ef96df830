//! Stand-ins: what a reader gives an op for a value or a block that it has not come to yet, or that another thread reads.

use std::sync::atomic::{AtomicBool, Ordering};

use super::storage::PENDING;
use super::{Block, Ir, Value};
use crate::ir::Type;

/// Whether anything has asked where the stand-in of a value comes from.
#[derive(Default)]
pub(super) struct Inspected(AtomicBool);

impl Inspected {
    #[cold]
    pub(super) fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for Inspected {
    fn clone(&self) -> Inspected {
        Inspected(self.get().into())
    }
}

impl Ir {
    /// Whether something may have done otherwise if it had been given a value itself, and not its stand-in.
    pub(crate) fn has_inspected_stand_in(&self) -> bool {
        self.inspected.get()
    }
}

impl Value {
    /// A stand-in for a value that is defined later.
    pub(crate) fn pending(ir: &mut Ir, ty: Type) -> Value {
        ir.new_value(ty, PENDING)
    }

    /// Hands the uses of this stand-in to `real`, as if they had named that from the start.
    pub(crate) fn give_way_to(self, ir: &mut Ir, real: Value) {
        ir.operands.merge(self, real);
    }
}

impl Block {
    /// Hands the uses of this stand-in, an empty block in no region, to `real`, and erases it.
    pub(crate) fn give_way_to(self, ir: &mut Ir, real: Block) {
        ir.successors.merge(self, real);
        ir.block_mut(self).erased = true;
    }
}
