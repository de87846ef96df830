//! Lowers `memref.copy`, without any library of MLIR's.

use odessa::interfaces::Mixed;
use odessa::prelude::*;

use super::Unranked;
use super::allocation::in_stack_scope;
use super::descriptor::{Descriptor, as_value, element_type, product};
use crate::llvm::intrinsics::MemmoveOp;
use crate::llvm::lower::ConvertToLlvm;
use crate::llvm::lower::build::{advance, binary, compare_to, int, load, size_in_bytes, store, with_int};
use crate::llvm::lower::flow::{fold_below, for_each_below, while_loop};
use crate::llvm::lower::types::pointer_into;
use crate::llvm::{ICmpPredicate, MulOp, SubOp, UDivOp, URemOp};
use crate::memref;

/// Up to this rank there is a loop for each dimension.
const MAX_NESTED_LOOPS: usize = 16;

#[pattern(set = ConvertToLlvm)]
fn lower_copy(op: memref::CopyOp, rw: &mut Rewriter) -> Rewrite {
    let ends = [op.source(rw), op.target(rw)];
    let element = element_type(ends[0], rw)?;
    if !ends.iter().all(|end| end.ty(rw).rank(rw).is_some_and(|rank| rank <= MAX_NESTED_LOOPS)) {
        in_stack_scope(rw, |rw| copy_any_rank(rw, ends, element))?;
        return rw.erase(*op);
    }
    let source = Descriptor::of(rw, ends[0])?;
    let target = Descriptor::of(rw, ends[1])?;
    if is_contiguous(ends[0], &source, rw) && is_contiguous(ends[1], &target, rw) {
        let count = product(rw, &source.sizes)?;
        let count = as_value(rw, count)?;
        let bytes = size_in_bytes(rw, element, count)?;
        let from = source.address(rw, element, &[])?;
        let to = target.address(rw, element, &[])?;
        rw.create(MemmoveOp::build(to, from, bytes, false))?;
    } else {
        copy_in_loops(rw, [&source, &target], element, &[])?;
    }
    rw.erase(*op)
}

fn is_contiguous(memref: Value, descriptor: &Descriptor, ir: &Ir) -> bool {
    if memref.ty(ir).get::<odessa::MemRefType>(ir).is_some_and(|memref| memref.layout.is_none()) {
        return true;
    }
    let mut expected = Some(1i64);
    descriptor.sizes.iter().zip(&descriptor.strides).rev().all(|(&size, &stride)| {
        let fits = size == Mixed::Static(1) || expected.map(Mixed::Static) == Some(stride);
        expected = match size {
            Mixed::Static(size) => expected.and_then(|inner| inner.checked_mul(size)),
            Mixed::Dynamic(_) => None,
        };
        fits
    })
}

/// Copies the elements whose indices start with `outer`.
fn copy_in_loops(
    rw: &mut Rewriter,
    [source, target]: [&Descriptor; 2],
    element: Type,
    outer: &[Value],
) -> Result {
    let Some(&size) = source.sizes.get(outer.len()) else {
        let from = source.address(rw, element, outer)?;
        let to = target.address(rw, element, outer)?;
        let value = load(rw, from, element)?;
        return store(rw, value, to);
    };
    let size = as_value(rw, size)?;
    for_each_below(rw, size, |rw, index| {
        copy_in_loops(rw, [source, target], element, &[outer, &[index]].concat())
    })
}

/// Numbers the elements, and works out the indices of each from its number.
fn copy_any_rank(rw: &mut Rewriter, ends: [Value; 2], element: Type) -> Result {
    let [source, target] = [Unranked::of(rw, ends[0])?, Unranked::of(rw, ends[1])?];
    let first_element = |rw: &mut Rewriter, end: Unranked, memref: Value| {
        end.base(rw, pointer_into(rw, memref.ty(rw))?)?.address(rw, element, &[])
    };
    let from = first_element(rw, source, ends[0])?;
    let to = first_element(rw, target, ends[1])?;
    let one = int(rw, Type::I64, 1)?;
    let count = fold_below(rw, source.rank, one, |rw, dimension, count| {
        let size = source.size(rw, dimension)?;
        binary::<MulOp>(rw, count, size)
    })?;
    for_each_below(rw, count, |rw, number| {
        let [_, _, from, to] = while_loop(
            rw,
            [source.rank, number, from, to],
            |rw, [dimensions, ..]| compare_to(rw, dimensions, ICmpPredicate::Ne, 0),
            |rw, [dimensions, number, from, to]| {
                let dimension = with_int::<SubOp>(rw, dimensions, 1)?;
                let size = source.size(rw, dimension)?;
                let index = binary::<URemOp>(rw, number, size)?;
                let mut step = |end: Unranked, address: Value| {
                    let stride = end.stride(rw, dimension)?;
                    let distance = binary::<MulOp>(rw, index, stride)?;
                    advance(rw, address, element, distance)
                };
                let [from, to] = [step(source, from)?, step(target, to)?];
                Ok([dimension, binary::<UDivOp>(rw, number, size)?, from, to])
            },
        )?;
        let value = load(rw, from, element)?;
        store(rw, value, to)
    })
}
