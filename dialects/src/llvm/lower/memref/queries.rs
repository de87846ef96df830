//! Lowers the ops that ask about a memref, or promise something of it.

use odessa::interfaces::Mixed;
use odessa::prelude::*;

use super::Unranked;
use super::descriptor::{Descriptor, as_value, element_type};
use crate::llvm::intrinsics::AssumeOp;
use crate::llvm::lower::ConvertToLlvm;
use crate::llvm::lower::build::{compare_to, emit, int, select, with_int};
use crate::llvm::{self, ICmpPredicate};
use crate::memref;

#[pattern(set = ConvertToLlvm)]
fn lower_rank(op: memref::RankOp, rw: &mut Rewriter) -> Rewrite {
    let rank = match op.memref(rw).ty(rw).rank(rw) {
        Some(rank) => int(rw, Type::I64, rank as i64)?,
        None => Unranked::of(rw, op.memref(rw))?.rank,
    };
    rw.replace(*op, [rank])
}

#[pattern(set = ConvertToLlvm)]
fn lower_dim(op: memref::DimOp, rw: &mut Rewriter) -> Rewrite {
    let size = size_of(rw, op.operands(rw)[0], op.operands(rw)[1])?;
    rw.replace(*op, [size])
}

fn size_of(rw: &mut Rewriter, memref: Value, dimension: Value) -> Result<Value> {
    if memref.ty(rw).rank(rw).is_none() {
        let dimension = rw.converted(dimension)?;
        return Unranked::of(rw, memref)?.size(rw, dimension);
    }
    let sizes = Descriptor::of(rw, memref)?.sizes;
    if let Some(&size) = dimension.constant_int(rw).and_then(|known| sizes.get(usize::try_from(known).ok()?))
    {
        return as_value(rw, size);
    }
    let dimension = rw.converted(dimension)?;
    let mut chosen = emit::<llvm::PoisonOp>(rw, &[], Type::I64)?;
    for (candidate, size) in (0..).zip(sizes) {
        let is_meant = compare_to(rw, dimension, ICmpPredicate::Eq, candidate)?;
        let size = as_value(rw, size)?;
        chosen = select(rw, is_meant, size, chosen)?;
    }
    Ok(chosen)
}

#[pattern(set = ConvertToLlvm)]
fn lower_aligned_pointer(op: memref::ExtractAlignedPointerAsIndexOp, rw: &mut Rewriter) -> Rewrite {
    let aligned = Descriptor::of(rw, op.source(rw))?.aligned;
    let address = emit::<llvm::PtrToIntOp>(rw, &[aligned], Type::I64)?;
    rw.replace(*op, [address])
}

#[pattern(set = ConvertToLlvm)]
fn lower_strided_metadata(op: memref::ExtractStridedMetadataOp, rw: &mut Rewriter) -> Rewrite {
    let source = Descriptor::of(rw, op.source(rw))?;
    let base = Descriptor { offset: Mixed::Static(0), sizes: Vec::new(), strides: Vec::new(), ..source };
    let mut results = vec![base.pack(rw, op.base_buffer(rw).ty(rw))?];
    for number in [vec![source.offset], source.sizes, source.strides].concat() {
        results.push(as_value(rw, number)?);
    }
    rw.replace(*op, results)
}

#[pattern(set = ConvertToLlvm)]
fn lower_assume_alignment(op: memref::AssumeAlignmentOp, rw: &mut Rewriter) -> Rewrite {
    let memref = op.memref(rw);
    let alignment = op.attr(rw, "alignment").and_then(|bytes| bytes.as_i64(rw)).unwrap_or(1);
    let element = element_type(memref, rw)?;
    let first = Descriptor::of(rw, memref)?.address(rw, element, &[])?;
    let address = emit::<llvm::PtrToIntOp>(rw, &[first], Type::I64)?;
    let excess = with_int::<llvm::AndOp>(rw, address, alignment - 1)?;
    let is_aligned = compare_to(rw, excess, ICmpPredicate::Eq, 0)?;
    rw.create(AssumeOp::build(is_aligned, Vec::<Vec<Value>>::new()))?;
    rw.replace(*op, [memref])
}

/// It only helps an optimiser, which is right without it too.
#[pattern(set = ConvertToLlvm)]
fn lower_distinct_objects(op: memref::DistinctObjectsOp, rw: &mut Rewriter) -> Rewrite {
    rw.replace(*op, op.operands(rw).to_vec())
}
