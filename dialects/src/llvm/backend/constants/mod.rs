//! Constants, as attributes and ops spell them. A back end says only how it holds an address.

mod arithmetic;
mod evaluate;
mod literals;

use std::rc::Rc;

use odessa::prelude::*;
use odessa::{Scalar, Text, VectorType};

use crate::llvm::{ArrayType, StructType};

/// A constant, whose type is kept beside it.
#[derive(Clone)]
pub(in crate::llvm) enum Constant<S> {
    Filled(Filling),
    Scalar(Scalar),
    /// An aggregate or a vector whose numbers are those of dense elements, from an index on.
    Dense(Attribute, u64),
    /// An aggregate or a vector, part by part.
    Parts(Rc<Vec<Constant<S>>>),
    /// An address, or an expression that the linker works out.
    Symbolic(S),
}

/// A back end, as far as constants need one.
pub(in crate::llvm) trait Evaluator<'ir>: Sized {
    type Symbolic: Clone;

    fn ir(&self) -> &'ir Ir;

    fn address(&mut self, symbol: &'ir Text) -> Result<Constant<Self::Symbolic>>;

    /// The address of something that acts as the function does, and that the linker can't replace.
    fn local_equivalent(&mut self, function: &'ir Text) -> Result<Constant<Self::Symbolic>>;

    /// The result of an op that is neither plain arithmetic nor works on parts. `name` is its mnemonic.
    fn expression(
        &mut self,
        op: Op,
        name: &str,
        ty: Type,
        operands: &[Constant<Self::Symbolic>],
    ) -> Result<Constant<Self::Symbolic>>;

    /// The constant that ops compute, as in the region of a global.
    fn evaluate(&mut self, goal: Value) -> Result<Constant<Self::Symbolic>> {
        evaluate::evaluate(self, goal)
    }

    /// The result of an op that [is a leaf](is_leaf), which is of the type `ty`.
    fn leaf(&mut self, op: Op, ty: Type) -> Result<Constant<Self::Symbolic>> {
        evaluate::apply(self, op, ty, Vec::new())
    }

    /// `value` as a constant of the type `ty`.
    fn literal(&mut self, value: Attribute, ty: Type) -> Result<Constant<Self::Symbolic>> {
        literals::literal(self, value, ty)
    }
}

/// Whether the op of this name is a constant that has no operands.
pub(in crate::llvm) fn is_leaf(mnemonic: &str) -> bool {
    matches!(
        mnemonic,
        "mlir.constant"
            | "mlir.undef"
            | "mlir.poison"
            | "mlir.zero"
            | "mlir.none"
            | "mlir.addressof"
            | "dso_local_equivalent"
            | "blockaddress"
    )
}

/// What can fill a value of any type.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::llvm) enum Filling {
    Undef,
    Poison,
    Zero,
}

impl<S> Constant<S> {
    pub const UNDEF: Self = Constant::Filled(Filling::Undef);
}

/// What an aggregate or a vector is made of.
#[derive(Clone, Copy)]
pub(in crate::llvm) enum Members<'cx> {
    Repeated(Type, u64),
    Listed(&'cx [Type]),
}

impl<'cx> Members<'cx> {
    pub fn of(cx: &'cx Context, ty: Type) -> Option<Self> {
        if let Some(array) = ty.get::<ArrayType>(cx) {
            Some(Members::Repeated(array.element_type, array.num_elements))
        } else if let Some(vector) = ty.get::<VectorType>(cx) {
            Some(Members::Repeated(vector.element, vector.shape.first()?.to_stored().unsigned_abs()))
        } else {
            ty.get::<StructType>(cx).map(|record| Members::Listed(record.elements()))
        }
    }

    pub fn len(self) -> u64 {
        match self {
            Members::Repeated(_, count) => count,
            Members::Listed(types) => types.len() as u64,
        }
    }

    /// `index` is under the length.
    pub fn ty(self, index: u64) -> Type {
        match self {
            Members::Repeated(ty, _) => ty,
            Members::Listed(types) => types[index as usize],
        }
    }
}

/// How many numbers dense elements need to fill `ty`. The only struct that they fill is a complex number.
fn scalar_count(cx: &Context, mut ty: Type) -> Option<u64> {
    let mut count = 1u64;
    loop {
        match Members::of(cx, ty) {
            None => return Some(count),
            Some(Members::Repeated(element, length)) => (ty, count) = (element, count.checked_mul(length)?),
            Some(Members::Listed(&[real, imaginary])) if real == imaginary && real.is_scalar(cx) => {
                return count.checked_mul(2);
            }
            Some(Members::Listed(_)) => return None,
        }
    }
}

/// The part at `index` of a constant whose type has these `members`.
pub(in crate::llvm) fn part<S: Clone>(
    cx: &Context,
    whole: &Constant<S>,
    members: Members<'_>,
    index: u64,
) -> Result<Constant<S>> {
    ensure!(index < members.len(), "has the position {index} in a constant of {} parts", members.len());
    let found = match *whole {
        Constant::Filled(filling) => Some(Constant::Filled(filling)),
        Constant::Parts(ref parts) => parts.get(index as usize).cloned(),
        Constant::Dense(dense, first) => {
            let ty = members.ty(index);
            scalar_count(cx, ty).and_then(|count| dense_at(cx, dense, first + index * count, ty))
        }
        Constant::Scalar(_) | Constant::Symbolic(_) => None,
    };
    found
        .ok_or_else(|| odessa::error!("can't be translated, since it takes apart what only the linker knows"))
}

/// The constant of type `ty` that starts at the number `first` of dense elements.
fn dense_at<S>(cx: &Context, dense: Attribute, first: u64, ty: Type) -> Option<Constant<S>> {
    if Members::of(cx, ty).is_some() {
        return Some(Constant::Dense(dense, first));
    }
    dense.get::<odessa::DenseElementsAttr>(cx)?.scalar(cx, first).map(Constant::Scalar)
}
