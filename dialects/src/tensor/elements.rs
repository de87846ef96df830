//! Ops that read or replace elements.

use odessa::constraints::{DenseI64Array, RankedTensorOf, SignlessIntegerOrIndex, element_type};
use odessa::interfaces::{Constants, DestinationStyle, FoldResult};
use odessa::prelude::*;
use odessa::{DenseElementsAttr, Dim, RankedTensorType};

use super::{FromElementsOp, SplatOp, Tensor};
use crate::shared::shapes::{check_indices, shape_of};

/// One element of a tensor.
///
/// ```mlir
/// %x = tensor.extract %t[%i, %j] : tensor<4x4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "extract",
    traits = [Pure],
    format = "$tensor `[` $indices `]` attr-dict `:` type($tensor)",
    verify = Self::check,
    fold = Self::folded
)]
pub struct ExtractOp {
    tensor: Operand<RankedTensorType>,
    indices: Vec<Operand<Index>>,
    #[field(computed = element_type(tensor), hint = "extracted")]
    result: OpResult,
}

impl ExtractOp {
    fn check(self, ir: &Ir) -> Result {
        check_indices(self.tensor(ir), self.indices(ir), ir)
    }

    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        let tensor = self.tensor(ir);
        let ty = self.result(ir).ty(ir);
        if let Some(splat) = tensor.defined_by::<SplatOp>(ir) {
            return Some(splat.input(ir).into());
        }
        if let Some(insert) =
            tensor.defined_by::<InsertOp>(ir).filter(|insert| insert.indices(ir) == self.indices(ir))
        {
            return Some(insert.scalar(ir).into());
        }
        let position = row_major_position(known.indices(), shape_of(tensor, ir), ir)?;
        if let Some(list) = tensor.defined_by::<FromElementsOp>(ir) {
            return list.elements(ir).get(position as usize).map(|&element| element.into());
        }
        let element = known.tensor()?.get::<DenseElementsAttr>(ir)?.scalar(ir, position)?;
        Attribute::filled(ir, ty, element).map(Into::into)
    }
}

/// How many elements come before the one at `indices`, if those are constants within a static `shape`.
fn row_major_position(indices: &[Option<Attribute>], shape: &[Dim], cx: &Context) -> Option<u64> {
    let mut position = 0u64;
    for (&index, size) in indices.iter().zip(shape) {
        let size = u64::try_from(size.fixed()?).ok()?;
        let index = u64::try_from(index?.as_i64(cx)?).ok().filter(|&index| index < size)?;
        position = position.checked_mul(size)?.checked_add(index)?;
    }
    Some(position)
}

/// A copy of a tensor with one element replaced.
///
/// ```mlir
/// %new = tensor.insert %x into %t[%i] : tensor<4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "insert",
    traits = [Pure, DestinationStyle],
    format = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
    verify = Self::check
)]
pub struct InsertOp {
    /// The new element.
    #[field(computed = element_type(dest))]
    scalar: Operand,
    dest: Operand<RankedTensorType>,
    indices: Vec<Operand<Index>>,
    #[field(same_type = dest, hint = "inserted")]
    result: OpResult<RankedTensorType>,
}

impl InsertOp {
    fn check(self, ir: &Ir) -> Result {
        check_indices(self.dest(ir), self.indices(ir), ir)
    }
}

impl DestinationStyle for InsertOp {
    fn destinations<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.operands(ir)[1..2]
    }
}

/// The slices of a tensor at a list of coordinates.
///
/// ```mlir
/// %rows = tensor.gather %t[%at] gather_dims([0]) : (tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "gather",
    traits = [Pure],
    format = "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)?
              attr-dict `:` functional-type(operands, results)",
    verify = Self::check
)]
pub struct GatherOp {
    source: Operand<RankedTensorType>,
    /// The coordinates, along the last dimension.
    indices: Operand<RankedTensorOf<SignlessIntegerOrIndex>>,
    /// The dimensions that a coordinate picks from.
    gather_dims: Attr<DenseI64Array>,
    /// Whether no coordinate repeats.
    unique: Attr<UnitAttr>,
    #[field(hint = "gather")]
    result: OpResult<RankedTensorType>,
}

impl GatherOp {
    fn check(self, ir: &Ir) -> Result {
        check_gathered(self.source(ir), self.indices(ir), &self.gather_dims(ir), self.result(ir), ir)
    }
}

/// A copy of a tensor with the slices at a list of coordinates replaced.
///
/// ```mlir
/// %new = tensor.scatter %rows into %t[%at] scatter_dims([0]) unique
///     : (tensor<3x4xf32>, tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<8x4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "scatter",
    traits = [Pure],
    format = "$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)?
              attr-dict `:` functional-type(operands, results)",
    verify = Self::check
)]
pub struct ScatterOp {
    /// The new slices.
    source: Operand<RankedTensorType>,
    dest: Operand<RankedTensorType>,
    /// The coordinates, along the last dimension.
    indices: Operand<RankedTensorOf<SignlessIntegerOrIndex>>,
    /// The dimensions that a coordinate picks from.
    scatter_dims: Attr<DenseI64Array>,
    /// That no coordinate repeats, which is required.
    unique: Attr<UnitAttr>,
    #[field(hint = "scatter")]
    result: OpResult<RankedTensorType>,
}

impl ScatterOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(self.unique(ir), "requires 'unique', since a repeated coordinate would have no one value");
        check_gathered(self.dest(ir), self.indices(ir), &self.scatter_dims(ir), self.source(ir), ir)
    }
}

/// Checks that `slices` has the type of what `indices` pick along the dimensions `picked` of `whole`.
fn check_gathered(whole: Value, indices: Value, picked: &[i64], slices: Value, ir: &Ir) -> Result {
    let Some(tensor) = whole.ty(ir).get::<RankedTensorType>(ir) else { return Ok(()) };
    let rank = tensor.shape.len();
    ensure!(
        !picked.is_empty()
            && picked.is_sorted_by(|a, b| a < b)
            && picked.iter().all(|dim| (0..rank as i64).contains(dim)),
        "needs one or more dimensions below the rank {rank}, in increasing order"
    );
    let Some((_, batch)) =
        shape_of(indices, ir).split_last().filter(|&(last, _)| *last == picked.len() as i64)
    else {
        bail!("needs indices whose last dimension is {}, but got {}", picked.len(), indices.ty(ir))
    };
    let with_picked_as = |unit: Option<Dim>| {
        let rest = (0..)
            .zip(&tensor.shape)
            .filter_map(|(dim, &size)| if picked.contains(&dim) { unit } else { Some(size) });
        Type::new(ir, RankedTensorType { shape: batch.iter().copied().chain(rest).collect(), ..*tensor })
    };
    let kept = with_picked_as(Some(1.into()))?;
    let dropped = with_picked_as(None)?;
    let found = slices.ty(ir);
    ensure!(found == kept || found == dropped, "needs slices of type {kept} or {dropped}, but got {found}");
    Ok(())
}
