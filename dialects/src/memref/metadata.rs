//! Ops that ask for, or promise, facts about a buffer.

use odessa::MemRefType;
use odessa::constraints::{AnyRankMemRefOf, PowerOfTwo, Rank};
use odessa::interfaces::{ConditionallySpeculatable, View};
use odessa::prelude::*;
use odessa::traits::NoMemoryEffect;

use super::{AllocOp, AllocaOp, CastOp, MemRef, StridedMemRef, ViewOp};
use crate::shared::shapes::{element_of, shape_of};
use crate::shared::sizes::{dim_op, rank_op};

dim_op! {
    /// ```mlir
    /// %rows = memref.dim %m, %zero : memref<?x8xf32>
    /// ```
    DimOp { dialect: MemRef, source: AnyRankMemRefOf, cast: CastOp, dynamic_sizes: dynamic_sizes }
}

/// The sizes that `memref` was allocated or viewed with.
fn dynamic_sizes(memref: Value, ir: &Ir) -> Option<&[Value]> {
    let on_heap = memref.defined_by::<AllocOp>(ir).map(|op| op.dynamic_sizes(ir));
    let on_stack = || memref.defined_by::<AllocaOp>(ir).map(|op| op.dynamic_sizes(ir));
    on_heap.or_else(on_stack).or_else(|| memref.defined_by::<ViewOp>(ir).map(|op| op.sizes(ir)))
}

rank_op! {
    /// ```mlir
    /// %rank = memref.rank %m : memref<*xf32>
    /// ```
    #[op(dialect = MemRef, format = "$memref attr-dict `:` type($memref)")]
    pub struct RankOp {
        memref: Operand<AnyRankMemRefOf>,
        result: OpResult<Index>,
    }
}

/// The address of a buffer, before its offset.
///
/// ```mlir
/// %address = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
/// ```
#[op(
    dialect = MemRef,
    name = "extract_aligned_pointer_as_index",
    traits = [Pure],
    format = "$source `:` type($source) `->` type($aligned_pointer) attr-dict"
)]
pub struct ExtractAlignedPointerAsIndexOp {
    source: Operand<AnyRankMemRefOf>,
    #[field(hint = "intptr")]
    aligned_pointer: OpResult<Index>,
}

/// Takes a strided memref apart.
///
/// ```mlir
/// %base, %offset, %size, %stride = memref.extract_strided_metadata %m
///     : memref<?xf32> -> memref<f32>, index, index, index
/// ```
#[op(
    dialect = MemRef,
    name = "extract_strided_metadata",
    traits = [Pure, View],
    format = "$source `:` type($source) `->` type(results) attr-dict",
    same_size_results,
    infer = Self::infer
)]
pub struct ExtractStridedMetadataOp {
    source: Operand<StridedMemRef>,
    /// The buffer, without shape or offset.
    #[field(hint = "base_buffer")]
    base_buffer: OpResult<AllOf<(StridedMemRef, Rank<0>)>>,
    #[field(hint = "offset")]
    offset: OpResult<Index>,
    #[field(hint = "sizes")]
    sizes: Vec<OpResult<Index>>,
    #[field(hint = "strides")]
    strides: Vec<OpResult<Index>>,
}

impl ExtractStridedMetadataOp {
    fn infer(op: ExtractStridedMetadataOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        let element = element_of(op.source(), ir);
        let memory_space = op.source().ty(ir).memory_space(ir);
        let base = Type::new(ir, MemRefType { shape: Vec::new(), element, layout: None, memory_space })?;
        Ok([vec![base], vec![Type::INDEX; 1 + 2 * shape_of(op.source(), ir).len()]].concat())
    }
}

/// The same buffer, with the promise that its address is a multiple of a number.
///
/// ```mlir
/// %aligned = memref.assume_alignment %m, 16 : memref<4xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "assume_alignment",
    traits = [Pure, SameOperandsAndResultType, View],
    format = "$memref `,` $alignment attr-dict `:` type($memref)"
)]
pub struct AssumeAlignmentOp {
    memref: Operand<MemRefType>,
    /// The number, in bytes.
    alignment: Attr<AllOf<(I32Attr, PowerOfTwo)>>,
    #[field(hint = "assume_align")]
    result: OpResult<MemRefType>,
}

/// The same buffers, with the promise that no two overlap.
///
/// ```mlir
/// %x, %y = memref.distinct_objects %a, %b : memref<4xf32>, memref<?xf32>
/// ```
#[op(dialect = MemRef, name = "distinct_objects", traits = [Pure], format = "$operands attr-dict `:` type($operands)", infer = Self::infer)]
pub struct DistinctObjectsOp {
    operands: Vec<Operand<MemRefType>>,
    results: Vec<OpResult<MemRefType>>,
}

impl DistinctObjectsOp {
    fn infer(op: DistinctObjectsOpAdaptor, ir: &Ir) -> Result<Vec<Type>> {
        ensure!(!op.operands().is_empty(), "needs at least one operand");
        Ok(op.operands().iter().map(|operand| operand.ty(ir)).collect())
    }
}
