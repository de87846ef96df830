//! `llvm.alloca`.
//!
//! Cranelift's frames have a fixed size. So an allocation that may be made many times, or whose size is not known or is
//! huge, comes from `malloc`. Each of those starts with a pointer to the one before. The newest stands for the stack
//! pointer: restoring the stack, and returning, free all that are newer.

use odessa::prelude::*;

use super::Body;
use crate::llvm::AllocaOp;
use crate::llvm::backend::{Fields, children, ensure_fits};
use crate::llvm::jit::emit::Number;
use crate::llvm::jit::shapes::Lane;

const MAX_BYTES_IN_FRAME: u64 = 1 << 20;
const LINK_BYTES: u64 = 8;

impl Body<'_, '_> {
    pub(super) fn prepare_allocations(&mut self, function: Op) {
        let mut allocations = children(function, self.ir).filter(|op| op.is::<AllocaOp>(self.ir));
        if allocations.any(|op| self.size_in_frame(op).is_none()) {
            self.spilled_allocations = Some(self.spill(self.code.zero(Lane::WORD)));
        }
    }

    pub(super) fn alloca(&self, op: Op) -> Result<Number> {
        let code = self.code;
        let (stride, alignment) = self.element(op)?;
        if let Some(size) = self.size_in_frame(op) {
            return Ok(code.stack_space(size, alignment));
        }
        let count = code.resize(self.number(op.operands(self.ir)[0])?, 64);
        let size = code.add(code.mul(count, code.word(stride)), code.word(LINK_BYTES + alignment));
        let memory = code.call_for("malloc", &[size], Lane::WORD);
        code.trap_if(code.is_zero(memory));
        code.store(self.save_stack(), memory, 0);
        self.set_newest(memory);
        Ok(code.align_up(code.add(memory, code.word(LINK_BYTES)), alignment))
    }

    pub(super) fn save_stack(&self) -> Number {
        let code = self.code;
        match self.spilled_allocations {
            Some(slot) => code.load(Lane::WORD, code.slot_address(slot), 0),
            None => code.zero(Lane::WORD),
        }
    }

    /// Frees what was allocated after `saved` was taken, or all for null.
    pub(super) fn restore_stack(&self, saved: Number) {
        let code = self.code;
        if self.spilled_allocations.is_none() {
            return;
        }
        let [test, free, done] = [(); 3].map(|()| code.new_block());
        code.jump(test, &[]);
        code.enter(test);
        let newest = self.save_stack();
        code.branch(code.equal(newest, saved), (done, &[]), (free, &[]));
        code.enter(free);
        self.set_newest(code.load(Lane::WORD, newest, 0));
        code.call_library("free", &[newest], None);
        code.jump(test, &[]);
        code.enter(done);
    }

    fn set_newest(&self, memory: Number) {
        if let Some(slot) = self.spilled_allocations {
            self.code.store(memory, self.code.slot_address(slot), 0);
        }
    }

    /// The stride of the elements, and the alignment of the first.
    fn element(&self, alloca: Op) -> Result<(u64, u64)> {
        let fields = self.fields(alloca);
        let layout = self.env.shapes.layout(fields.require("elem_type", Fields::ty)?)?;
        let alignment = layout.alignment().max(fields.int("alignment").unwrap_or(1) as u64);
        ensure!(alignment.is_power_of_two(), "has the alignment {alignment}, which is no power of two");
        ensure_fits(alignment)?;
        Ok((layout.stride(), alignment))
    }

    fn size_in_frame(&self, alloca: Op) -> Option<u64> {
        let block = alloca.block(self.ir)?;
        let is_in_entry = block.region(self.ir)?.entry(self.ir) == Some(block);
        let count = self.known(*alloca.operands(self.ir).first()?).filter(|_| is_in_entry)?;
        let (stride, alignment) = self.element(alloca).ok()?;
        stride.checked_mul(count).filter(|size| size.saturating_add(alignment) <= MAX_BYTES_IN_FRAME)
    }
}
