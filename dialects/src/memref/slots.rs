//! A buffer of one element on the stack is a slot, which `--mem2reg` can promote.

use odessa::prelude::*;
use odessa::slots::{Access, Slot, SlotAllocation, SlotUser};

use super::{AllocaOp, LoadOp, StoreOp};
use crate::ub::PoisonOp;

#[attach]
impl SlotAllocation for AllocaOp {
    fn slot(&self, ir: &Ir) -> Option<Slot> {
        let pointer = self.memref(ir);
        let buffer = pointer.ty(ir);
        (buffer.element_count(ir) == Some(1)).then(|| Slot { pointer, ty: buffer.element_type_or_self(ir) })
    }

    fn initial_value(&self, b: &mut Builder<'_>, slot: Slot) -> Result<Value> {
        b.value(PoisonOp::build().result(slot.ty))
    }
}

// Any index but zero would be out of bounds, so the indices of these don't matter.

#[attach]
impl SlotUser for LoadOp {
    fn access(&self, _: &Ir, _: Slot) -> Option<Access> {
        Some(Access::Load)
    }
}

#[attach]
impl SlotUser for StoreOp {
    fn access(&self, ir: &Ir, slot: Slot) -> Option<Access> {
        (self.value(ir) != slot.pointer).then_some(Access::Store)
    }

    fn stored(&self, b: &mut Builder<'_>, _: Slot, _: Option<Value>) -> Result<Value> {
        Ok(self.value(b))
    }
}
