//! Ops that ask for a tensor's shape, or change its type.

use odessa::constraints::{DenseI64Array, Rank, SignlessIntegerOrIndex, TensorOf};
use odessa::interfaces::{Cast, ConditionallySpeculatable};
use odessa::prelude::*;
use odessa::text::DynamicIndexList;
use odessa::traits::NoMemoryEffect;

use super::{EmptyOp, GenerateOp, SplatOp, Tensor};
pub use crate::shared::reshapes::Reassociation;
use crate::shared::reshapes::{check_groups, check_output_shape};
use crate::shared::shapes::check_shape_operand;
use crate::shared::sizes::{dim_op, rank_op};

dim_op! {
    /// ```mlir
    /// %rows = tensor.dim %t, %zero : tensor<?x8xf32>
    /// ```
    DimOp { dialect: Tensor, source: TensorOf, cast: CastOp, dynamic_sizes: dynamic_sizes }
}

/// The sizes that `tensor` was made with.
fn dynamic_sizes(tensor: Value, ir: &Ir) -> Option<&[Value]> {
    let empty = tensor.defined_by::<EmptyOp>(ir).map(|op| op.dynamic_sizes(ir));
    let generated = || tensor.defined_by::<GenerateOp>(ir).map(|op| op.dynamic_sizes(ir));
    empty.or_else(generated).or_else(|| tensor.defined_by::<SplatOp>(ir).map(|op| op.dynamic_sizes(ir)))
}

rank_op! {
    /// ```mlir
    /// %rank = tensor.rank %t : tensor<*xf32>
    /// ```
    #[op(dialect = Tensor, format = "$tensor attr-dict `:` type($tensor)")]
    pub struct RankOp {
        tensor: Operand<TensorOf>,
        #[field(hint = "rank")]
        result: OpResult<Index>,
    }
}

/// The same tensor under a type that says more, or less, of its shape.
///
/// ```mlir
/// %sized = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
/// ```
#[op(dialect = Tensor, name = "cast", traits = [Pure, Cast], format = "$source attr-dict `:` type($source) `to` type($dest)", fold = Self::folded)]
pub struct CastOp {
    source: Operand<TensorOf>,
    #[field(hint = "cast")]
    dest: OpResult<TensorOf>,
}

crate::shared::casts::see_through_casts!(CastOp, DimOp);

impl Cast for CastOp {
    fn can_cast(&self, cx: &Context, from: &[Type], to: &[Type]) -> bool {
        matches!((from, to), (&[from], &[to]) if from.element_type(cx) == to.element_type(cx) && from.has_compatible_shape(cx, to))
    }

    fn rule(&self) -> Option<&'static str> {
        Some("the element type must stay the same, and the shapes must not contradict each other")
    }
}

/// Reads the bits of each element as another type.
///
/// ```mlir
/// %bits = tensor.bitcast %t : tensor<4xf32> to tensor<4xui32>
/// ```
#[op(dialect = Tensor, name = "bitcast", traits = [Pure, Cast], format = "$source attr-dict `:` type($source) `to` type($dest)")]
pub struct BitcastOp {
    source: Operand<TensorOf<AnyOf<(AnyInteger, AnyFloat)>>>,
    dest: OpResult<TensorOf<AnyOf<(AnyInteger, AnyFloat)>>>,
}

impl Cast for BitcastOp {
    fn can_cast(&self, cx: &Context, from: &[Type], to: &[Type]) -> bool {
        let width = |ty: Type| ty.element_type_or_self(cx).bit_width(cx);
        matches!((from, to), (&[from], &[to]) if width(from) == width(to) && from.has_compatible_shape(cx, to))
    }

    fn rule(&self) -> Option<&'static str> {
        Some("the element's width must stay the same, and the shapes must not contradict each other")
    }
}

/// The same elements in a shape that is itself a tensor.
///
/// ```mlir
/// %flat = tensor.reshape %t(%shape) : (tensor<2x2xf32>, tensor<1xindex>) -> tensor<4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "reshape",
    traits = [Pure],
    format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
    verify = Self::check
)]
pub struct ReshapeOp {
    source: Operand<TensorOf>,
    /// The size of each new dimension.
    shape: Operand<AllOf<(TensorOf<SignlessIntegerOrIndex>, Rank<1>)>>,
    #[field(same_element_type = source, hint = "reshape")]
    result: OpResult<TensorOf>,
}

impl ReshapeOp {
    fn check(self, ir: &Ir) -> Result {
        let [from, to] = [self.source(ir), self.result(ir)].map(|value| value.ty(ir).element_count(ir));
        if let Some((from, to)) = from.zip(to) {
            ensure!(from == to, "can't turn {from} elements into {to}");
        }
        check_shape_operand(self.shape(ir), self.result(ir), ir)
    }
}

/// Merges neighbouring dimensions.
///
/// ```mlir
/// %merged = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "collapse_shape",
    traits = [Pure],
    format = "$src $reassociation attr-dict `:` type($src) `into` type($result)",
    verify = Self::check
)]
pub struct CollapseShapeOp {
    src: Operand<TensorOf>,
    /// Which dimensions become each new one.
    reassociation: Attr<Reassociation>,
    #[field(hint = "collapsed")]
    result: OpResult<TensorOf>,
}

impl CollapseShapeOp {
    fn check(self, ir: &Ir) -> Result {
        check_groups(&self.reassociation(ir), self.src(ir).ty(ir), self.result(ir).ty(ir), ir).map(|_| ())
    }
}

/// Splits dimensions.
///
/// ```mlir
/// %split = tensor.expand_shape %t [[0, 1]] output_shape [%rows, 4] : tensor<?xf32> into tensor<?x4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "expand_shape",
    traits = [Pure],
    format = "$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape)
              attr-dict `:` type($src) `into` type($result)",
    verify = Self::check
)]
pub struct ExpandShapeOp {
    src: Operand<TensorOf>,
    /// Which new dimensions each one becomes.
    reassociation: Attr<Reassociation>,
    /// The dynamic sizes of the result.
    output_shape: Vec<Operand<Index>>,
    /// All its sizes, the dynamic ones marked.
    static_output_shape: Attr<DenseI64Array>,
    #[field(hint = "expanded")]
    result: OpResult<TensorOf>,
}

impl ExpandShapeOp {
    fn check(self, ir: &Ir) -> Result {
        check_groups(&self.reassociation(ir), self.result(ir).ty(ir), self.src(ir).ty(ir), ir)?;
        check_output_shape(&self.static_output_shape(ir), self.output_shape(ir), self.result(ir), ir)
    }
}
