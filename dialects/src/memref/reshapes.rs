//! Views of the same elements in another shape.

use std::ops::Range;

use odessa::constraints::{AnyRankMemRefOf, DenseI64Array, MemRefOf, Rank, SignlessIntegerOrIndex};
use odessa::interfaces::View;
use odessa::prelude::*;
use odessa::text::DynamicIndexList;
use odessa::{Dim, MemRefType};

use super::{MemRef, StridedMemRef, check_identity_layouts, has_identity_layout, strides_of};
pub use crate::shared::reshapes::Reassociation;
use crate::shared::reshapes::{check_groups, check_output_shape};
use crate::shared::shapes::{check_shape_operand, dims, element_of, shape_of};

/// The same elements in a shape that is itself in a buffer.
///
/// ```mlir
/// %flat = memref.reshape %m(%shape) : (memref<2x2xf32>, memref<1xindex>) -> memref<4xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "reshape",
    traits = [Pure, View],
    format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
    verify = Self::check
)]
pub struct ReshapeOp {
    source: Operand<AnyRankMemRefOf>,
    /// The size of each new dimension.
    #[field(reads)]
    shape: Operand<AllOf<(MemRefOf<SignlessIntegerOrIndex>, Rank<1>)>>,
    #[field(same_element_type = source, hint = "reshape")]
    result: OpResult<AnyRankMemRefOf>,
}

impl ReshapeOp {
    fn check(self, ir: &Ir) -> Result {
        check_identity_layouts([self.source(ir), self.result(ir)], ir)?;
        check_shape_operand(self.shape(ir), self.result(ir), ir)
    }
}

/// Merges neighbouring dimensions, which must be contiguous in memory.
///
/// ```mlir
/// %merged = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "collapse_shape",
    traits = [Pure, View],
    format = "$src $reassociation attr-dict `:` type($src) `into` type($result)",
    verify = Self::check
)]
pub struct CollapseShapeOp {
    src: Operand<StridedMemRef>,
    /// Which dimensions become each new one.
    reassociation: Attr<Reassociation>,
    #[field(hint = "collapse_shape")]
    result: OpResult<StridedMemRef>,
}

impl CollapseShapeOp {
    fn check(self, ir: &Ir) -> Result {
        let src = self.src(ir);
        let result = self.result(ir);
        let groups = check_memref_groups(&self.reassociation(ir), src, result, ir)?;
        check_result(src, result, ir, |strides| {
            groups
                .iter()
                .map(|group| merged_stride(&shape_of(src, ir)[group.clone()], &strides[group.clone()]))
                .collect()
        })
    }
}

/// The stride of the dimension that `sizes` merge into.
fn merged_stride(sizes: &[Dim], strides: &[Dim]) -> Result<Dim> {
    // The stride of a dimension of size 1 means nothing, and a dynamic size may be 1.
    let last = sizes.iter().rposition(|&size| size != 1).unwrap_or(0);
    let stride = if last > 0 && sizes[last].is_dynamic() { Dim::DYNAMIC } else { strides[last] };
    let mut expected = stride;
    for inner in (1..sizes.len()).rev() {
        expected = expected * sizes[inner];
        ensure!(
            sizes[inner - 1] == 1 || strides[inner - 1].is_compatible(expected),
            "merges dimensions that are not contiguous: a stride is {} where it would have to be {expected}",
            strides[inner - 1]
        );
    }
    Ok(stride)
}

/// Splits dimensions.
///
/// ```mlir
/// %split = memref.expand_shape %m [[0, 1]] output_shape [%rows, 4] : memref<?xf32> into memref<?x4xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "expand_shape",
    traits = [Pure, View],
    format = "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)
              attr-dict `:` type($src) `into` type($result)",
    verify = Self::check
)]
pub struct ExpandShapeOp {
    src: Operand<StridedMemRef>,
    /// Which new dimensions each one becomes.
    reassociation: Attr<Reassociation>,
    /// The dynamic sizes of the result.
    output_shape: Vec<Operand<Index>>,
    /// All its sizes, the dynamic ones marked.
    static_output_shape: Attr<DenseI64Array>,
    #[field(hint = "expand_shape")]
    result: OpResult<StridedMemRef>,
}

impl ExpandShapeOp {
    fn check(self, ir: &Ir) -> Result {
        let src = self.src(ir);
        let result = self.result(ir);
        let listed = self.static_output_shape(ir);
        let groups = check_memref_groups(&self.reassociation(ir), result, src, ir)?;
        let shape = shape_of(result, ir);
        check_result(src, result, ir, |strides| {
            let mut split = vec![Dim::from(1); shape.len()];
            for (group, &stride) in groups.iter().zip(strides) {
                // The innermost dimension of a group keeps the stride, and each outer one spans those within.
                let mut stride = stride;
                for dimension in group.clone().rev() {
                    split[dimension] = stride;
                    stride = stride * shape[dimension];
                }
            }
            Ok(split)
        })?;
        check_output_shape(&listed, self.output_shape(ir), result, ir)?;
        for (&size, listed) in shape.iter().zip(dims(&listed)) {
            ensure!(
                size.is_dynamic() || size == listed,
                "lists the output size {listed}, where {} has {size}",
                result.ty(ir)
            );
        }
        Ok(())
    }
}

fn check_memref_groups(
    groups: &[Vec<i64>],
    expanded: Value,
    collapsed: Value,
    ir: &Ir,
) -> Result<Vec<Range<usize>>> {
    let ranges = check_groups(groups, expanded.ty(ir), collapsed.ty(ir), ir)?;
    ensure!(
        !ranges.is_empty() || shape_of(expanded, ir).iter().all(|&size| size == 1),
        "pairs a memref of rank 0 with {}, whose sizes are not all 1",
        expanded.ty(ir)
    );
    Ok(ranges)
}

/// Checks the layout and memory space of `result`, whose strides `restride` makes from those of `src`.
fn check_result(
    src: Value,
    result: Value,
    ir: &Ir,
    restride: impl FnOnce(&[Dim]) -> Result<Vec<Dim>>,
) -> Result {
    let mut layout = None;
    if !has_identity_layout(src, ir) {
        let old = strides_of(src, ir)?;
        let strides = restride(&old.strides)?;
        layout = Some(Attribute::strided(ir, strides, old.offset));
    }
    let shape = shape_of(result, ir).to_vec();
    let element = element_of(src, ir);
    let memory_space = src.ty(ir).memory_space(ir);
    let expected = Type::new(ir, MemRefType { shape, element, layout, memory_space })?;
    ensure!(expected == result.ty(ir), "gives {expected}, but its result is {}", result.ty(ir));
    Ok(())
}
