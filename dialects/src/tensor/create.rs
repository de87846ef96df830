//! Ops that make a new tensor.

use odessa::constraints::{DenseI64Array, StaticShape, element_type};
use odessa::interfaces::Mixed;
use odessa::prelude::*;
use odessa::text::DynamicIndexList;
use odessa::traits::{HasParent, RecursiveMemoryEffects, SingleBlockImplicitTerminator};
use odessa::{Dim, RankedTensorType};

use super::Tensor;
use crate::shared::shapes::{check_dynamic_sizes, element_of, shape_of};

/// A tensor of a given shape whose elements are unspecified.
///
/// ```mlir
/// %t = tensor.empty(%rows) : tensor<?x8xf32>
/// ```
#[op(dialect = Tensor, name = "empty", traits = [Pure], format = "`(` $dynamic_sizes `)` attr-dict `:` type($result)", verify = Self::check)]
pub struct EmptyOp {
    /// The size of each dynamic dimension.
    #[field(name = "dynamicSizes")]
    dynamic_sizes: Vec<Operand<Index>>,
    result: OpResult<RankedTensorType>,
}

impl EmptyOp {
    fn check(self, ir: &Ir) -> Result {
        check_dynamic_sizes(self.result(ir), self.dynamic_sizes(ir), ir)
    }
}

/// A tensor whose every element is one value.
///
/// ```mlir
/// %t = tensor.splat %x[%length] : tensor<?xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "splat",
    traits = [Pure],
    format = "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($aggregate)",
    verify = Self::check
)]
pub struct SplatOp {
    /// The value.
    #[field(computed = element_type(aggregate))]
    input: Operand,
    /// The size of each dynamic dimension.
    #[field(name = "dynamicSizes")]
    dynamic_sizes: Vec<Operand<Index>>,
    #[field(hint = "splat")]
    aggregate: OpResult<RankedTensorType>,
}

impl SplatOp {
    fn check(self, ir: &Ir) -> Result {
        check_dynamic_sizes(self.aggregate(ir), self.dynamic_sizes(ir), ir)
    }
}

/// A tensor of the given elements, the last dimension varying fastest.
///
/// ```mlir
/// %t = tensor.from_elements %a, %b : tensor<2xi32>
/// ```
#[op(dialect = Tensor, name = "from_elements", traits = [Pure], format = "$elements attr-dict `:` type($result)", verify = Self::check)]
pub struct FromElementsOp {
    #[field(computed = element_type(result))]
    elements: Vec<Operand>,
    #[field(hint = "from_elements")]
    result: OpResult<AllOf<(RankedTensorType, StaticShape)>>,
}

impl FromElementsOp {
    fn check(self, ir: &Ir) -> Result {
        let ty = self.result(ir).ty(ir);
        let given = self.elements(ir).len();
        ensure!(
            ty.element_count(ir) == Some(given as u64),
            "needs a value for each element of {ty}, but has {given}"
        );
        Ok(())
    }
}

/// A tensor whose every element a region computes from its indices.
///
/// ```mlir
/// %t = tensor.generate %length {
/// ^bb0(%i: index):
///   tensor.yield %i : index
/// } : tensor<?xindex>
/// ```
#[op(
    dialect = Tensor,
    name = "generate",
    traits = [SingleBlockImplicitTerminator<YieldOp>, RecursiveMemoryEffects],
    format = "$dynamic_sizes $body attr-dict `:` type($result)",
    verify = Self::check,
    verify_regions = check_element_region
)]
pub struct GenerateOp {
    /// The size of each dynamic dimension.
    #[field(name = "dynamicExtents")]
    dynamic_sizes: Vec<Operand<Index>>,
    #[field(hint = "generated")]
    result: OpResult<RankedTensorType>,
    /// Takes an element's indices and yields it.
    #[field(blocks = 1)]
    body: Region,
}

impl GenerateOp {
    fn check(self, ir: &Ir) -> Result {
        check_dynamic_sizes(self.result(ir), self.dynamic_sizes(ir), ir)
    }
}

/// A tensor with a border around it, whose elements a region computes.
///
/// ```mlir
/// %padded = tensor.pad %t low[1] high[%extra] {
/// ^bb0(%i: index):
///   tensor.yield %zero : f32
/// } : tensor<4xf32> to tensor<?xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "pad",
    traits = [SingleBlockImplicitTerminator<YieldOp>, Pure],
    format = "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low)
              `high` `` custom<DynamicIndexList>($high, $static_high)
              $region attr-dict `:` type($source) `to` type($result)",
    verify = Self::check,
    verify_regions = check_element_region
)]
pub struct PadOp {
    source: Operand<RankedTensorType>,
    /// The dynamic widths of the border before the source.
    low: Vec<Operand<Index>>,
    /// The dynamic widths of the border after it.
    high: Vec<Operand<Index>>,
    /// All widths before, the dynamic ones marked.
    static_low: Attr<DenseI64Array>,
    /// All widths after, the dynamic ones marked.
    static_high: Attr<DenseI64Array>,
    /// Whether it must stay even if the border is empty.
    nofold: Attr<UnitAttr>,
    #[field(hint = "padded")]
    result: OpResult<RankedTensorType>,
    /// Takes the indices of an element of the border and yields it.
    #[field(blocks = 1)]
    region: Region,
}

impl PadOp {
    fn check(self, ir: &Ir) -> Result {
        let source = shape_of(self.source(ir), ir);
        let result = shape_of(self.result(ir), ir);
        let low = self.static_low(ir);
        let high = self.static_high(ir);
        let rank = source.len();
        ensure!(
            low.len() == rank && high.len() == rank,
            "needs {rank} low and high widths, but has {} and {}",
            low.len(),
            high.len()
        );
        ensure!(result.len() == rank, "must keep the rank {rank}, but gives {}", self.result(ir).ty(ir));
        Mixed::verify("low widths", &low, self.low(ir))?;
        Mixed::verify("high widths", &high, self.high(ir))?;
        for dimension in 0..rank {
            let padded = source[dimension] + low[dimension].into() + high[dimension].into();
            let written = result[dimension];
            ensure!(
                padded.is_dynamic() || padded == written,
                "pads dimension {dimension} to {padded}, but its result has {written}"
            );
        }
        Ok(())
    }
}

/// Checks that the op's region computes an element of its result from the indices.
fn check_element_region(op: Op, ir: &Ir) -> Result {
    let &[region] = op.regions(ir) else { return Ok(()) };
    let &[result] = op.results(ir) else { return Ok(()) };
    let rank = shape_of(result, ir).len();
    let element = element_of(result, ir);
    let arguments = ir.types_of(region.arguments(ir));
    ensure!(
        arguments == vec![Type::INDEX; rank],
        "needs a region that takes {rank} indices, but it takes {arguments}"
    );
    let yielded: Vec<Type> =
        region.terminator(ir).into_iter().flat_map(|last| last.operand_types(ir)).collect();
    ensure!(yielded == [element], "needs a region that yields {element}, but it yields {yielded}");
    Ok(())
}

/// Ends the region of `tensor.generate` or `tensor.pad`, with one element.
///
/// ```mlir
/// %t = tensor.generate {
/// ^bb0(%i: index):
///   tensor.yield %x : f32
/// } : tensor<4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "yield",
    traits = [HasParent<(GenerateOp, PadOp)>, Pure, Terminator],
    format = "$value attr-dict `:` type($value)"
)]
pub struct YieldOp {
    /// The element.
    value: Operand,
}

/// Joins tensors along one dimension.
///
/// ```mlir
/// %t = tensor.concat dim(0) %a, %b : (tensor<2x4xf32>, tensor<3x4xf32>) -> tensor<5x4xf32>
/// ```
#[op(
    dialect = Tensor,
    name = "concat",
    traits = [Pure],
    format = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type($inputs, $result)",
    verify = Self::check
)]
pub struct ConcatOp {
    /// The dimension.
    dim: Attr<I64Attr>,
    #[field(same_element_type = result)]
    inputs: Vec<Operand<RankedTensorType>>,
    #[field(hint = "concat")]
    result: OpResult<RankedTensorType>,
}

impl ConcatOp {
    fn check(self, ir: &Ir) -> Result {
        let inputs = self.inputs(ir);
        let result = shape_of(self.result(ir), ir);
        let dim = self.dim(ir);
        ensure!(!inputs.is_empty(), "needs at least one input");
        if let Some(other) = inputs.iter().find(|&&input| shape_of(input, ir).len() != result.len()) {
            bail!("needs inputs of rank {}, as its result is, but got {}", result.len(), other.ty(ir));
        }
        ensure!(
            (0..result.len() as i64).contains(&dim),
            "joins along dimension {dim}, but the rank is {}",
            result.len()
        );
        for (dimension, &written) in result.iter().enumerate() {
            let sizes = inputs.iter().map(|&input| shape_of(input, ir)[dimension]);
            let joined = if dimension as i64 == dim {
                sizes.fold(Dim::from(0), |sum, size| sum + size)
            } else {
                let known = sizes.clone().find(|size| !size.is_dynamic()).unwrap_or(Dim::DYNAMIC);
                ensure!(
                    sizes.clone().all(|size| size.is_compatible(known)),
                    "has inputs that differ in dimension {dimension}"
                );
                known
            };
            ensure!(
                joined.is_compatible(written),
                "gives the size {joined} in dimension {dimension}, but its result has {written}"
            );
        }
        Ok(())
    }
}
