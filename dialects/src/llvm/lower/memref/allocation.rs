//! Lowers the ops that begin or end the life of a buffer.

use odessa::interfaces::Mixed;
use odessa::layout::DataLayout;
use odessa::prelude::*;

use super::descriptor::{
    Descriptor, add, as_value, element_type, geometry, multiply, product, row_major, sizes_of,
};
use crate::llvm::intrinsics::{MemcpyOp, StackRestoreOp, StackSaveOp, UMinOp};
use crate::llvm::lower::ConvertToLlvm;
use crate::llvm::lower::build::{advance, binary, emit, int, size_in_bytes, with_int};
use crate::llvm::lower::runtime::{malloc, run_c};
use crate::llvm::lower::types::pointer_into;
use crate::llvm::{self, PointerType};
use crate::memref;

/// What every result of `malloc` is aligned to.
const MALLOC_ALIGNMENT: u64 = 16;

/// Where the elements of a new buffer lie.
struct Extent {
    offset: Mixed,
    sizes: Vec<Mixed>,
    strides: Vec<Mixed>,
    /// How many elements it needs memory for, with those that its layout skips.
    count: Value,
    element: Type,
}

impl Extent {
    fn of(rw: &mut Rewriter, buffer: Value, dynamic_sizes: Vec<Value>) -> Result<Extent> {
        let ty = buffer.ty(rw);
        let element = element_type(buffer, rw)?;
        let sizes = sizes_of(rw, ty, dynamic_sizes)?;
        if ty.get::<odessa::MemRefType>(rw).is_some_and(|memref| memref.layout.is_none()) {
            let strides = row_major(rw, &sizes, Mixed::Static(1))?;
            let count = product(rw, &sizes)?;
            return Ok(Extent {
                offset: Mixed::Static(0),
                count: as_value(rw, count)?,
                sizes,
                strides,
                element,
            });
        }
        let (_, layout) = geometry(rw, ty)?;
        let fixed = |number: &odessa::Dim| match number.fixed() {
            Some(number @ 0..) => Ok(Mixed::Static(number)),
            _ => {
                bail!("can't be lowered: the strides and the offset of {ty} must be static, and not negative")
            }
        };
        let offset = fixed(&layout.offset)?;
        let strides = layout.strides.iter().map(fixed).collect::<Result<Vec<_>>>()?;
        let mut count = add(rw, offset, Mixed::Static(1))?;
        for (&size, &stride) in sizes.iter().zip(&strides) {
            let span = multiply(rw, size, stride)?;
            count = add(rw, count, span)?;
        }
        Ok(Extent { offset, count: as_value(rw, count)?, sizes, strides, element })
    }

    fn at(self, allocated: Value, aligned: Value) -> Descriptor {
        Descriptor { allocated, aligned, offset: self.offset, sizes: self.sizes, strides: self.strides }
    }
}

pub(super) fn into_space(rw: &mut Rewriter, pointer: Value, ty: Type) -> Result<Value> {
    if pointer.ty(rw) == ty { Ok(pointer) } else { emit::<llvm::AddrSpaceCastOp>(rw, &[pointer], ty) }
}

/// Heap memory for the only result of `op`.
fn allocate(op: Op, extent: Extent, rw: &mut Rewriter) -> Result<Descriptor> {
    let asked = op.attr(rw, "alignment").and_then(|bytes| bytes.as_i64(rw)).map_or(1, i64::unsigned_abs);
    let needed = DataLayout::new().of(rw, extent.element).map_or(1, |layout| layout.preferred_alignment());
    let alignment = asked.max(needed);
    let slack = if alignment > MALLOC_ALIGNMENT { alignment as i64 - 1 } else { 0 };

    let bytes = size_in_bytes(rw, extent.element, extent.count)?;
    let bytes = add(rw, bytes.into(), slack.into())?;
    let bytes = as_value(rw, bytes)?;
    let memory = malloc(rw, bytes)?;
    let allocated = into_space(rw, memory, pointer_into(rw, op.results(rw)[0].ty(rw))?)?;
    if slack == 0 {
        return Ok(extent.at(allocated, allocated));
    }
    let zero = int(rw, Type::I64, 0)?;
    let address = emit::<llvm::PtrToIntOp>(rw, &[allocated], Type::I64)?;
    let negated = binary::<llvm::SubOp>(rw, zero, address)?;
    let padding = with_int::<llvm::AndOp>(rw, negated, slack)?;
    let aligned = advance(rw, allocated, Type::I8, padding)?;
    Ok(extent.at(allocated, aligned))
}

fn free(rw: &mut Rewriter, buffer: &Descriptor) -> Result {
    let memory = into_space(rw, buffer.allocated, PointerType::of(rw, 0))?;
    run_c(rw, "free", &[memory])
}

#[pattern(set = ConvertToLlvm)]
fn lower_alloc(op: memref::AllocOp, rw: &mut Rewriter) -> Rewrite {
    let extent = Extent::of(rw, op.memref(rw), op.dynamic_sizes(rw).to_vec())?;
    allocate(*op, extent, rw)?.replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_alloca(op: memref::AllocaOp, rw: &mut Rewriter) -> Rewrite {
    let extent = Extent::of(rw, op.memref(rw), op.dynamic_sizes(rw).to_vec())?;
    let pointer = pointer_into(rw, op.memref(rw).ty(rw))?;
    let new = rw.create(llvm::AllocaOp::build(extent.count, extent.element).res(pointer))?;
    if let Some(alignment) = op.attr(rw, "alignment") {
        new.set_attr(rw, "alignment", alignment)?;
    }
    extent.at(new.res(rw), new.res(rw)).replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_realloc(op: memref::ReallocOp, rw: &mut Rewriter) -> Rewrite {
    let old = Descriptor::of(rw, op.source(rw))?;
    let extent = Extent::of(rw, op.result(rw), Vec::from_iter(op.dynamic_size(rw)))?;
    let old_count = as_value(rw, old.sizes[0])?;
    let kept = binary::<UMinOp>(rw, old_count, extent.count)?;
    let bytes = size_in_bytes(rw, extent.element, kept)?;
    let new = allocate(*op, extent, rw)?;
    rw.create(MemcpyOp::build(new.aligned, old.aligned, bytes, false))?;
    free(rw, &old)?;
    new.replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_dealloc(op: memref::DeallocOp, rw: &mut Rewriter) -> Rewrite {
    let buffer = Descriptor::of(rw, op.memref(rw))?;
    free(rw, &buffer)?;
    rw.erase(*op)
}

/// Gives back the stack memory that `body` takes.
pub(super) fn in_stack_scope<T>(
    rw: &mut Rewriter,
    body: impl FnOnce(&mut Rewriter) -> Result<T>,
) -> Result<T> {
    let mark = emit::<StackSaveOp>(rw, &[], PointerType::of(rw, 0))?;
    let result = body(rw)?;
    rw.create(StackRestoreOp::build(mark))?;
    Ok(result)
}

#[pattern(set = ConvertToLlvm)]
fn lower_alloca_scope(op: memref::AllocaScopeOp, rw: &mut Rewriter) -> Rewrite {
    let results = in_stack_scope(rw, |rw| rw.inline_body(op.body(rw), *op, &[]))?;
    rw.replace(*op, results)
}
