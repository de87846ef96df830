//! Ops that read or replace a strided box of a tensor.

use odessa::RankedTensorType;
use odessa::interfaces::{DestinationStyle, InParallel, ParallelCombining, Slice};
use odessa::prelude::*;
use odessa::text::DynamicIndexList;

use super::Tensor;
use crate::shared::shapes::{check_slice, slice_op};

slice_op! {
    /// A strided box of a tensor. Dimensions of size 1 may be dropped.
    ///
    /// ```mlir
    /// %row = tensor.extract_slice %t[%i, 0] [1, 8] [1, 1] : tensor<4x8xf32> to tensor<8xf32>
    /// ```
    #[op(
        dialect = Tensor,
        name = "extract_slice",
        traits = [Pure, Slice],
        format = "$source `` custom<DynamicIndexList>($offsets, $static_offsets)
                  custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                  attr-dict `:` type($source) `to` type($result)",
        verify = Self::check
    )]
    pub struct ExtractSliceOp {
        source: Operand<RankedTensorType>,
    } .. {
        #[field(same_element_type = source, hint = "extracted_slice")]
        result: OpResult<RankedTensorType>,
    }
}

impl ExtractSliceOp {
    fn check(self, ir: &Ir) -> Result {
        check_slice(*self, self.source(ir), self.result(ir), ir)
    }
}

slice_op! {
    /// A copy of a tensor with a strided box replaced.
    ///
    /// ```mlir
    /// %new = tensor.insert_slice %row into %t[%i, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<4x8xf32>
    /// ```
    #[op(
        dialect = Tensor,
        name = "insert_slice",
        traits = [Pure, Slice, DestinationStyle],
        format = "$source `into` $dest `` custom<DynamicIndexList>($offsets, $static_offsets)
                  custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                  attr-dict `:` type($source) `into` type($dest)",
        verify = Self::check
    )]
    pub struct InsertSliceOp {
        /// The new box.
        #[field(same_element_type = dest)]
        source: Operand<RankedTensorType>,
        dest: Operand<RankedTensorType>,
    } .. {
        #[field(same_type = dest, hint = "inserted_slice")]
        result: OpResult<RankedTensorType>,
    }
}

impl InsertSliceOp {
    fn check(self, ir: &Ir) -> Result {
        check_slice(*self, self.dest(ir), self.source(ir), ir)
    }
}

impl DestinationStyle for InsertSliceOp {
    fn destinations<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.operands(ir)[1..2]
    }
}

slice_op! {
    /// Writes one iteration's box into a shared output of the enclosing parallel loop.
    ///
    /// ```mlir
    /// %r = scf.forall (%i) in (8) shared_outs(%out = %init) -> (tensor<8xf32>) {
    ///   scf.forall.in_parallel {
    ///     tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    ///   }
    /// }
    /// ```
    #[op(
        dialect = Tensor,
        name = "parallel_insert_slice",
        traits = [Slice, ParallelCombining],
        format = "$source `into` $dest `` custom<DynamicIndexList>($offsets, $static_offsets)
                  custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                  attr-dict `:` type($source) `into` type($dest)",
        verify = Self::check
    )]
    pub struct ParallelInsertSliceOp {
        /// The box.
        #[field(same_element_type = dest)]
        source: Operand<RankedTensorType>,
        /// The shared output.
        dest: Operand<RankedTensorType>,
    } .. {}
}

impl ParallelInsertSliceOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(
            self.parent(ir).is_some_and(|parent| parent.has::<dyn InParallel>(ir)),
            "must lie directly in the terminator of a parallel loop, such as 'scf.forall.in_parallel'"
        );
        check_slice(*self, self.dest(ir), self.source(ir), ir)
    }
}

impl ParallelCombining for ParallelInsertSliceOp {
    fn updated_destinations<'a>(&self, ir: &'a Ir) -> &'a [Value] {
        &self.operands(ir)[1..2]
    }
}
