//! Folding: computing an op's results without creating an op.

use smallvec::{SmallVec, smallvec};

use crate::ir::{
    Attribute, Context, DenseElementsAttr, Float, Int, Ir, Op, OpKind, Parts, Result, Scalar, Type, Value,
};
use crate::traits::ConstantLike;

/// What one result folds to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldResult {
    /// A value that exists already.
    Value(Value),
    /// A constant, which the op's dialect materialises.
    Constant(Attribute),
}

/// What all results of an op fold to. A folder returns anything that converts to it: a `Value`, an
/// `Attribute`, a [`FoldResult`], or an array or `Vec` of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folded(SmallVec<[FoldResult; 1]>);

impl std::ops::Deref for Folded {
    type Target = [FoldResult];

    fn deref(&self) -> &[FoldResult] {
        &self.0
    }
}

impl From<Value> for FoldResult {
    fn from(value: Value) -> FoldResult {
        FoldResult::Value(value)
    }
}

impl From<Attribute> for FoldResult {
    fn from(constant: Attribute) -> FoldResult {
        FoldResult::Constant(constant)
    }
}

impl<T: Into<FoldResult>> From<T> for Folded {
    fn from(only: T) -> Folded {
        Folded(smallvec![only.into()])
    }
}

impl<T: Into<FoldResult>> From<Vec<T>> for Folded {
    fn from(results: Vec<T>) -> Folded {
        Folded(results.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<FoldResult>, const N: usize> From<[T; N]> for Folded {
    fn from(results: [T; N]) -> Folded {
        Folded(results.into_iter().map(Into::into).collect())
    }
}

type Fold = fn(Op, Parts<'_, Option<Attribute>>, &Ir) -> Option<Folded>;

/// The hook of an op with a `fold` option.
#[doc(hidden)]
#[derive(Debug)]
pub struct Folder(pub Fold);

/// The hook of an op with a `fold_in_place` option.
#[doc(hidden)]
#[derive(Debug)]
pub struct InPlaceFolder(pub fn(Op, &mut Ir) -> Result<bool>);

impl Op {
    /// Runs its `fold_in_place`, which may change its own operands and attributes, and tells whether that did.
    pub fn fold_in_place(self, ir: &mut Ir) -> Result<bool> {
        let Some(folder) = self.def(ir).and_then(|def| def.hook::<InPlaceFolder>()) else { return Ok(false) };
        folder.0(self, ir).map_err(|error| self.blame(ir, error))
    }

    /// Runs its folder, given for each operand its value if that is a constant.
    pub fn fold(self, ir: &Ir, constants: &[Option<Attribute>]) -> Option<Folded> {
        let folder = self.def(ir)?.hook::<Folder>()?;
        let folded = folder.0(self, self.parts(ir).with_operands(constants)?, ir)?;
        (folded.len() == self.results(ir).len()).then_some(folded)
    }
}

impl Value {
    /// The constant that it is, if a [`ConstantLike`] op defines it: what that folds to, or else its only
    /// attribute.
    pub fn constant(self, ir: &Ir) -> Option<Attribute> {
        let op = self.defining_op(ir).filter(|op| op.has::<ConstantLike>(ir))?;
        match (op.fold(ir, &[]).as_deref(), op.inherent_slots(ir)) {
            (Some([FoldResult::Constant(constant)]), _) => Some(*constant),
            (None, [only]) => *only,
            _ => None,
        }
    }

    /// The integer constant that it is, read as signed, if that fits.
    pub fn constant_int(self, ir: &Ir) -> Option<i64> {
        self.constant(ir)?.as_i64(ir)
    }
}

/// The adaptor that a folder of the op `O` takes: for each operand, its value if that is a constant.
pub type Constants<'a, O> = <O as OpKind>::Adaptor<'a, Option<Attribute>>;

impl Attribute {
    /// The number that it is, or that all its elements are.
    pub fn uniform(self, cx: &Context) -> Option<Scalar> {
        Scalar::from_attribute(cx, self).or_else(|| self.get::<DenseElementsAttr>(cx)?.splat(cx))
    }

    /// The integer that it is, or that all its elements are.
    pub fn uniform_int(self, cx: &Context) -> Option<Int> {
        if let Scalar::Int(value) = self.uniform(cx)? { Some(value) } else { None }
    }

    /// The float that it is, or that all its elements are.
    pub fn uniform_float(self, cx: &Context) -> Option<Float> {
        if let Scalar::Float(value) = self.uniform(cx)? { Some(value) } else { None }
    }

    /// The constant of type `ty` that is `value`, in every element if `ty` is a vector or a static tensor.
    pub fn filled(cx: &Context, ty: Type, value: impl Into<Scalar>) -> Option<Attribute> {
        match ty.is_shaped(cx) {
            true if ty.is_memref(cx) => None,
            true => Attribute::dense(cx, ty, [value.into()]).ok(),
            false => value.into().to_attribute(cx, ty).ok(),
        }
    }
}
