//! What an unranked memref becomes: its rank, and a pointer to a ranked descriptor on the stack.
//!
//! That descriptor is read here as words of 64 bits: two pointers, the offset, the sizes and the strides.

use odessa::interfaces::Mixed;
use odessa::prelude::*;

use super::descriptor::{Descriptor, add, as_value, multiply};
use crate::llvm::intrinsics::MemcpyOp;
use crate::llvm::lower::build::{advance, extract, load, pack, stack_memory, store, with_int};
use crate::llvm::lower::runtime::{malloc, run_c};
use crate::llvm::{MulOp, StructType};

const OFFSET: i64 = 2;
const FIRST_SIZE: i64 = 3;
const BYTES_PER_WORD: i64 = 8;

#[derive(Clone, Copy)]
pub(in crate::llvm::lower) struct Unranked {
    pub rank: Value,
    pub words: Value,
}

impl Unranked {
    /// The parts of a lowered value.
    pub fn open(rw: &mut Rewriter, whole: Value) -> Result<Unranked> {
        Ok(Unranked { rank: extract(rw, whole, &[0])?, words: extract(rw, whole, &[1])? })
    }

    /// `memref`, which is not lowered yet, and may be ranked.
    pub fn of(rw: &mut Rewriter, memref: Value) -> Result<Unranked> {
        let whole = rw.converted(memref)?;
        let Some(rank) = memref.ty(rw).rank(rw) else { return Unranked::open(rw, whole) };
        let new = Unranked::allocate(rw, Mixed::Static(rank as i64))?;
        store(rw, whole, new.words).map(|()| new)
    }

    /// One whose words are yet to be written.
    pub fn allocate(rw: &mut Rewriter, rank: Mixed) -> Result<Unranked> {
        let count = word_count(rw, rank)?;
        Ok(Unranked { rank: as_value(rw, rank)?, words: stack_memory(rw, Type::I64, count)? })
    }

    pub fn pack(self, rw: &mut Rewriter) -> Result<Value> {
        let ty = StructType::of(rw, [Type::I64, self.words.ty(rw)])?;
        pack(rw, ty, &[self.rank, self.words])
    }

    pub fn moved_to_heap(self, rw: &mut Rewriter) -> Result<Value> {
        let bytes = self.bytes(rw)?;
        let words = malloc(rw, bytes)?;
        rw.create(MemcpyOp::build(words, self.words, bytes, false))?;
        Unranked { words, ..self }.pack(rw)
    }

    pub fn moved_to_stack(self, rw: &mut Rewriter) -> Result<Value> {
        let copy = self.copied(rw)?;
        run_c(rw, "free", &[self.words])?;
        copy.pack(rw)
    }

    pub fn copied(self, rw: &mut Rewriter) -> Result<Unranked> {
        let copy = Unranked::allocate(rw, self.rank.into())?;
        let bytes = self.bytes(rw)?;
        rw.create(MemcpyOp::build(copy.words, self.words, bytes, false))?;
        Ok(copy)
    }

    /// Its pointers, which are of the type `pointer`, and its offset.
    pub(super) fn base(self, rw: &mut Rewriter, pointer: Type) -> Result<Descriptor> {
        let mut read = |index: i64, ty| {
            let address = self.word(rw, index.into())?;
            load(rw, address, ty)
        };
        Ok(Descriptor {
            allocated: read(0, pointer)?,
            aligned: read(1, pointer)?,
            offset: read(OFFSET, Type::I64)?.into(),
            sizes: Vec::new(),
            strides: Vec::new(),
        })
    }

    pub(super) fn set_base(self, rw: &mut Rewriter, base: &Descriptor) -> Result {
        let offset = as_value(rw, base.offset)?;
        for (index, value) in (0..).zip([base.allocated, base.aligned, offset]) {
            let address = self.word(rw, Mixed::Static(index))?;
            store(rw, value, address)?;
        }
        Ok(())
    }

    pub fn size_address(self, rw: &mut Rewriter, dimension: Value) -> Result<Value> {
        let index = add(rw, dimension.into(), FIRST_SIZE.into())?;
        self.word(rw, index)
    }

    pub fn stride_address(self, rw: &mut Rewriter, dimension: Value) -> Result<Value> {
        let size = self.size_address(rw, dimension)?;
        advance(rw, size, Type::I64, self.rank)
    }

    pub fn size(self, rw: &mut Rewriter, dimension: Value) -> Result<Value> {
        let address = self.size_address(rw, dimension)?;
        load(rw, address, Type::I64)
    }

    pub fn stride(self, rw: &mut Rewriter, dimension: Value) -> Result<Value> {
        let address = self.stride_address(rw, dimension)?;
        load(rw, address, Type::I64)
    }

    fn word(self, rw: &mut Rewriter, index: Mixed) -> Result<Value> {
        let index = as_value(rw, index)?;
        advance(rw, self.words, Type::I64, index)
    }

    fn bytes(self, rw: &mut Rewriter) -> Result<Value> {
        let count = word_count(rw, self.rank.into())?;
        with_int::<MulOp>(rw, count, BYTES_PER_WORD)
    }
}

fn word_count(rw: &mut Rewriter, rank: Mixed) -> Result<Value> {
    let lists = multiply(rw, rank, Mixed::Static(2))?;
    let count = add(rw, lists, FIRST_SIZE.into())?;
    as_value(rw, count)
}
