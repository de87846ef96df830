//! Lowers the ops that show the same memory in another shape or type.

use odessa::interfaces::{Mixed, Slice};
use odessa::prelude::*;
use odessa::{AffineExpr, Dim};

use super::Unranked;
use super::allocation::into_space;
use super::descriptor::{
    Descriptor, as_value, element_type, geometry, lowered_list, multiply, product, row_major, sizes_of,
};
use crate::llvm::lower::ConvertToLlvm;
use crate::llvm::lower::build::{advance, binary, compare_to, int, load, resize, select, store, with_int};
use crate::llvm::lower::flow::fold_below;
use crate::llvm::lower::types::pointer_into;
use crate::llvm::{ICmpPredicate, MulOp, SubOp};
use crate::memref;
use crate::shared::integers::Sign;

#[pattern(set = ConvertToLlvm)]
fn lower_cast(op: memref::CastOp, rw: &mut Rewriter) -> Rewrite {
    let source = op.source(rw);
    let ty = op.dest(rw).ty(rw);
    let result = match (source.ty(rw).rank(rw), ty.rank(rw)) {
        (Some(_), None) => Unranked::of(rw, source)?.pack(rw)?,
        (None, Some(_)) => {
            let words = Unranked::of(rw, source)?.words;
            load(rw, words, rw.converted_type(ty)?)?
        }
        _ => rw.converted(source)?,
    };
    rw.replace(*op, [result])
}

#[pattern(set = ConvertToLlvm)]
fn lower_memory_space_cast(op: memref::MemorySpaceCastOp, rw: &mut Rewriter) -> Rewrite {
    let ty = op.dest(rw).ty(rw);
    let pointer = pointer_into(rw, ty)?;
    let mut view = Descriptor::of(rw, op.source(rw))?;
    view.allocated = into_space(rw, view.allocated, pointer)?;
    view.aligned = into_space(rw, view.aligned, pointer)?;
    if ty.rank(rw).is_some() {
        return view.replace(*op, rw);
    }
    let copy = Unranked::of(rw, op.source(rw))?.copied(rw)?;
    copy.set_base(rw, &view)?;
    let result = copy.pack(rw)?;
    rw.replace(*op, [result])
}

/// The offsets, the sizes and the strides of `op`.
fn slice_of(op: Op, rw: &mut Rewriter) -> Result<[Vec<Mixed>; 3]> {
    let [offsets, sizes, strides] =
        op.interface::<Slice>(rw).map(|slice| slice.mixed(rw)).unwrap_or_default();
    Ok([lowered_list(rw, offsets)?, lowered_list(rw, sizes)?, lowered_list(rw, strides)?])
}

#[pattern(set = ConvertToLlvm)]
fn lower_reinterpret_cast(op: memref::ReinterpretCastOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.source(rw))?;
    let [offsets, sizes, strides] = slice_of(*op, rw)?;
    let offset = offsets.first().copied().unwrap_or(Mixed::Static(0));
    Descriptor { offset, sizes, strides, ..source }.replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_subview(op: memref::SubViewOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.source(rw))?;
    let [offsets, sizes, steps] = slice_of(*op, rw)?;
    let offset = source.position(rw, &offsets)?;
    let mut view = Descriptor { offset, sizes: Vec::new(), strides: Vec::new(), ..source };
    let (shape, _) = geometry(rw, op.result(rw).ty(rw))?;
    for ((size, step), &stride) in sizes.into_iter().zip(steps).zip(&source.strides) {
        // Which of several dimensions of size 1 is dropped makes no difference to any address.
        let is_dropped = size == Mixed::Static(1) && shape.get(view.sizes.len()) != Some(&Dim::from(1));
        if !is_dropped {
            view.sizes.push(size);
            view.strides.push(multiply(rw, stride, step)?);
        }
    }
    view.replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_view(op: memref::ViewOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.source(rw))?;
    let shift = rw.converted(op.byte_shift(rw))?;
    let start = advance(rw, source.aligned, Type::I8, shift)?;
    let sizes = sizes_of(rw, op.result(rw).ty(rw), op.sizes(rw).to_vec())?;
    Descriptor::contiguous(rw, source.allocated, start, sizes)?.replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_transpose(op: memref::TransposeOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.source(rw))?;
    let map =
        op.attr(rw, "permutation").and_then(|map| map.get::<odessa::AffineMapAttr>(rw)).ok_or(NoMatch)?;
    let permuted = |list: &[Mixed]| {
        let entry = |from: &AffineExpr| {
            if let AffineExpr::Dim(from) = *from { list.get(from as usize).copied() } else { None }
        };
        map.map.results.iter().map(entry).collect::<Option<Vec<_>>>().ok_or(NoMatch)
    };
    let [sizes, strides] = [permuted(&source.sizes)?, permuted(&source.strides)?];
    Descriptor { sizes, strides, ..source }.replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_collapse_shape(op: memref::CollapseShapeOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.src(rw))?;
    let mut view = Descriptor { sizes: Vec::new(), strides: Vec::new(), ..source };
    let mut start = 0;
    for group in op.reassociation(rw) {
        let range = start..start + group.len();
        start = range.end;
        view.sizes.push(product(rw, &source.sizes[range.clone()])?);
        view.strides.push(merged_stride(rw, &source.sizes[range.clone()], &source.strides[range])?);
    }
    view.replace(*op, rw)
}

/// The stride of the innermost dimension whose size is not 1. That of another says nothing.
fn merged_stride(rw: &mut Rewriter, sizes: &[Mixed], strides: &[Mixed]) -> Result<Mixed> {
    let mut merged = None;
    for (&size, &stride) in sizes.iter().zip(strides) {
        merged = match (size, merged) {
            (Mixed::Static(1), _) => merged,
            (Mixed::Dynamic(size), Some(outer)) => {
                let is_single = compare_to(rw, size, ICmpPredicate::Eq, 1)?;
                let [outer, own] = [as_value(rw, outer)?, as_value(rw, stride)?];
                Some(select(rw, is_single, outer, own)?.into())
            }
            _ => Some(stride),
        };
    }
    Ok(merged.or(strides.last().copied()).unwrap_or(Mixed::Static(1)))
}

#[pattern(set = ConvertToLlvm)]
fn lower_expand_shape(op: memref::ExpandShapeOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.src(rw))?;
    let sizes = lowered_list(rw, Mixed::join(&op.static_output_shape(rw), op.output_shape(rw)))?;
    let mut strides = Vec::new();
    for (group, &stride) in op.reassociation(rw).iter().zip(&source.strides) {
        strides.extend(row_major(rw, &sizes[strides.len()..][..group.len()], stride)?);
    }
    // A source of rank 0 has no groups.
    strides.resize(sizes.len(), Mixed::Static(1));
    Descriptor { sizes, strides, ..source }.replace(*op, rw)
}

#[pattern(set = ConvertToLlvm)]
fn lower_reshape(op: memref::ReshapeOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.source(rw))?;
    let shape = Descriptor::of(rw, op.shape(rw))?;
    let size_type = element_type(op.shape(rw), rw)?;
    let size_at = |rw: &mut Rewriter, dimension: Value| {
        let address = shape.address(rw, size_type, &[dimension])?;
        let size = load(rw, address, size_type)?;
        resize(rw, size, Type::I64, Sign::Signed)
    };

    if let Some(known) = op.result(rw).ty(rw).shape(rw).map(<[_]>::to_vec) {
        let mut sizes = Vec::new();
        for (dimension, size) in (0..).zip(known) {
            sizes.push(match size.fixed() {
                Some(size) => Mixed::Static(size),
                None => int(rw, Type::I64, dimension).and_then(|dimension| size_at(rw, dimension))?.into(),
            });
        }
        let strides = row_major(rw, &sizes, Mixed::Static(1))?;
        return Descriptor { sizes, strides, ..source }.replace(*op, rw);
    }

    let view = Unranked::allocate(rw, shape.sizes[0])?;
    view.set_base(rw, &source)?;
    let one = int(rw, Type::I64, 1)?;
    let innermost = with_int::<SubOp>(rw, view.rank, 1)?;
    fold_below(rw, view.rank, one, |rw, done, stride| {
        let dimension = binary::<SubOp>(rw, innermost, done)?;
        let size = size_at(rw, dimension)?;
        let [size_address, stride_address] =
            [view.size_address(rw, dimension)?, view.stride_address(rw, dimension)?];
        store(rw, size, size_address)?;
        store(rw, stride, stride_address)?;
        binary::<MulOp>(rw, stride, size)
    })?;
    let result = view.pack(rw)?;
    rw.replace(*op, [result])
}
