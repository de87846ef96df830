//! The elements of vectors.

use odessa::constraints::{DenseI32Array, element_type};
use odessa::interfaces::Constants;
use odessa::prelude::*;
use odessa::{Dim, VectorType};

use crate::llvm::{Llvm, LlvmVector};

/// One element of a vector.
///
/// ```mlir
/// %x = llvm.extractelement %v[%i : i32] : vector<4xf32>
/// ```
#[op(
    dialect = Llvm,
    name = "extractelement",
    traits = [Pure],
    format = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"
)]
pub struct ExtractElementOp {
    vector: Operand<LlvmVector>,
    position: Operand<SignlessInteger>,
    #[field(computed = element_type(vector))]
    res: OpResult,
}

/// A vector with one element replaced.
///
/// ```mlir
/// %changed = llvm.insertelement %x, %v[%i : i32] : vector<4xf32>
/// ```
#[op(
    dialect = Llvm,
    name = "insertelement",
    traits = [Pure],
    format = "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"
)]
pub struct InsertElementOp {
    vector: Operand<LlvmVector>,
    #[field(computed = element_type(vector))]
    value: Operand,
    position: Operand<SignlessInteger>,
    #[field(same_type = vector)]
    res: OpResult,
}

/// A vector of elements that are picked from two others.
///
/// ```mlir
/// %ends = llvm.shufflevector %a, %b [0, 7] : vector<4xf32>
/// ```
#[op(
    dialect = Llvm,
    name = "shufflevector",
    traits = [Pure],
    format = "$v1 `,` $v2 $mask attr-dict `:` type($v1) custom<Shuffled>(ref(type($v1)), type($res), ref($mask))",
    verify = Self::check,
    fold = Self::folded
)]
pub struct ShuffleVectorOp {
    v1: Operand<LlvmVector>,
    #[field(same_type = v1)]
    v2: Operand,
    /// For each element of the result, its index in both vectors together, or -1 for poison.
    mask: Attr<DenseI32Array>,
    res: OpResult<LlvmVector>,
}

impl ShuffleVectorOp {
    fn check(self, ir: &Ir) -> Result {
        let is_scalable = self.v1(ir).ty(ir).get::<VectorType>(ir).is_some_and(VectorType::is_scalable);
        ensure!(
            !is_scalable || self.mask(ir).iter().all(|&index| index == 0),
            "can only repeat the first element of a scalable vector"
        );
        Ok(())
    }

    fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Value> {
        let ty = self.v1(ir).ty(ir);
        let is_fixed = !ty.get::<VectorType>(ir)?.is_scalable();
        let mask = self.mask(ir);
        let count =
            i32::try_from(mask.len()).ok().filter(|&count| ty.element_count(ir) == Some(count as u64))?;
        let copies_from = |first: i32| {
            is_fixed && self.res(ir).ty(ir) == ty && mask.iter().copied().eq((first..).take(mask.len()))
        };
        if copies_from(0) { Some(self.v1(ir)) } else { copies_from(count).then(|| self.v2(ir)) }
    }
}

/// No text: the result is as long as the mask.
struct Shuffled;

impl Shuffled {
    fn ty(cx: &Context, operand: Type, mask: &[i32]) -> Result<Type> {
        let Some(vector) = operand.get::<VectorType>(cx) else { bail!("needs vectors, but got {operand}") };
        let shape = vec![Dim::from(mask.len() as i64)];
        Type::new(cx, VectorType { shape, scalable: vec![vector.is_scalable()], element: vector.element })
    }

    fn parse(p: &mut OpParser<'_>, operand: Type, mask: Vec<i32>) -> Result<Type> {
        Self::ty(p.context(), operand, &mask)
    }

    fn print(p: &mut OpPrinter<'_>, operand: Type, result: Type, mask: Vec<i32>) {
        if Self::ty(p.context(), operand, &mask).ok() != Some(result) {
            p.fall_back_to_generic();
        }
    }
}
