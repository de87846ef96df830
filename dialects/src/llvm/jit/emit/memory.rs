//! Loads, stores and places on the stack. Nothing here assumes an alignment.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind};

use super::{Code, Number};
use crate::llvm::jit::shapes::{Lane, Part, Shape};

/// What the stack pointer is aligned to at each call.
const STACK_ALIGNMENT: u64 = 16;

/// Registers that cover exactly this many bytes, the widest first.
pub(in crate::llvm::jit) fn pieces(bytes: usize) -> Vec<Lane> {
    let mut lanes = vec![Lane::WORD; bytes / 8];
    lanes.extend(
        [4, 2, 1].into_iter().filter(|size| bytes & size != 0).map(|size| Lane::Int(8 * size as u32)),
    );
    lanes
}

impl Code<'_> {
    /// The register and the offset that an instruction takes for `pointer + offset`.
    fn place(&self, pointer: Number, offset: u64) -> (cranelift_codegen::ir::Value, i32) {
        match i32::try_from(offset) {
            Ok(offset) => (pointer.register, offset),
            Err(_) => (self.add(pointer, self.word(offset)).register, 0),
        }
    }

    pub fn load(&self, lane: Lane, pointer: Number, offset: u64) -> Number {
        if !lane.fills_register() {
            let bytes = self.load_bytes(lane.width().div_ceil(8) as usize, pointer, offset);
            return self.repack(&bytes, &[lane])[0];
        }
        // A load that can't trap may be dropped, which a volatile one must not.
        let flags =
            if self.is_volatile.get() { MemFlagsData::new() } else { MemFlagsData::new().with_notrap() };
        let (base, offset) = self.place(pointer, offset);
        self.emit(lane, |ins| ins.load(lane.register(), flags, base, offset))
    }

    pub fn store(&self, x: Number, pointer: Number, offset: u64) {
        if !x.lane.fills_register() {
            return self.store_bytes(&[x], x.width().div_ceil(8) as usize, pointer, offset);
        }
        let (base, offset) = self.place(pointer, offset);
        self.add_instruction(|ins| ins.store(MemFlagsData::new().with_notrap(), x.register, base, offset));
    }

    pub fn load_bytes(&self, count: usize, pointer: Number, mut offset: u64) -> Vec<Number> {
        let mut numbers = Vec::new();
        for lane in pieces(count) {
            numbers.push(self.load(lane, pointer, offset));
            offset += u64::from(lane.width() / 8);
        }
        numbers
    }

    /// Stores the first `count` bytes of `numbers`, whose bits follow each other without gaps.
    pub fn store_bytes(&self, numbers: &[Number], count: usize, pointer: Number, mut offset: u64) {
        for piece in self.repack(numbers, &pieces(count)) {
            self.store(piece, pointer, offset);
            offset += u64::from(piece.width() / 8);
        }
    }

    pub fn load_value(&self, shape: &Shape, pointer: Number) -> Vec<Number> {
        let mut numbers = Vec::with_capacity(shape.lanes.len());
        for &part in &shape.parts {
            if let Some(offsets) = lane_offsets(part) {
                numbers.extend(offsets.map(|offset| self.load(part.lane, pointer, offset)));
            } else {
                let bytes = self.load_bytes(part.bits().div_ceil(8), pointer, part.offset);
                numbers.extend(self.repack(&bytes, &part.lanes()));
            }
        }
        numbers
    }

    pub fn store_value(&self, shape: &Shape, mut numbers: &[Number], pointer: Number) {
        for &part in &shape.parts {
            let own = numbers.split_off(..part.count).unwrap_or_default();
            match lane_offsets(part) {
                Some(offsets) => {
                    own.iter().zip(offsets).for_each(|(&x, offset)| self.store(x, pointer, offset))
                }
                None => self.store_bytes(own, part.bits().div_ceil(8), pointer, part.offset),
            }
        }
    }

    /// Keeps Cranelift from dropping, merging or moving the loads and stores that `access` writes.
    pub fn volatile<T>(&self, access: impl FnOnce() -> T) -> T {
        self.barrier();
        self.is_volatile.set(true);
        let result = access();
        self.is_volatile.set(false);
        self.barrier();
        result
    }

    /// After it, the compiler assumes nothing of what memory holds.
    pub fn barrier(&self) {
        self.add_instruction(|ins| ins.sequence_point());
    }

    pub fn stack_slot(&self, size: u32, alignment: u64) -> StackSlot {
        let shift = alignment.min(STACK_ALIGNMENT).ilog2() as u8;
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size.max(1), shift);
        self.builder.borrow_mut().create_sized_stack_slot(slot)
    }

    pub fn slot_address(&self, slot: StackSlot) -> Number {
        self.emit(Lane::WORD, |ins| ins.stack_addr(Lane::WORD.register(), slot, 0))
    }

    /// The address of a new place in the frame. The size and the alignment, a power of two, are under 2 GiB.
    pub fn stack_space(&self, size: u64, alignment: u64) -> Number {
        if alignment <= STACK_ALIGNMENT {
            return self.slot_address(self.stack_slot(size as u32, alignment));
        }
        self.align_up(self.slot_address(self.stack_slot((size + alignment) as u32, alignment)), alignment)
    }

    pub fn align_up(&self, pointer: Number, alignment: u64) -> Number {
        self.and(self.add(pointer, self.word(alignment - 1)), self.word(alignment.wrapping_neg()))
    }
}

/// Where each lane starts, unless the lanes of a vector share bytes.
fn lane_offsets(part: Part) -> Option<impl Iterator<Item = u64>> {
    let width = u64::from(part.lane.width());
    let offsets = (0..part.count as u64).map(move |index| part.offset + index * width / 8);
    (part.count == 1 || width.is_multiple_of(8)).then_some(offsets)
}
