//! Constants. LLVM has no instruction for one: it is spelled out wherever it is used.

mod evaluate;
mod literals;
mod write;

use std::rc::Rc;

use odessa::prelude::*;
use odessa::{Name, Scalar, VectorType};
use rustc_hash::FxHashMap;

pub(super) use evaluate::is_leaf;
pub(super) use write::scalar_text;

use crate::llvm::{ArrayType, StructType};

/// The position of the block that holds each `llvm.blocktag`, by its function and its tag.
pub(super) type TaggedBlocks = FxHashMap<Name, FxHashMap<u32, usize>>;

/// A constant, whose type is kept beside it.
#[derive(Clone)]
pub(super) enum Constant {
    Filled(Filling),
    Scalar(Scalar),
    /// An aggregate or a vector whose numbers are those of dense elements, from an index on.
    Dense(Attribute, u64),
    /// An aggregate or a vector, part by part.
    Parts(Rc<Vec<Constant>>),
    /// An address, or an expression that the linker works out.
    Expression(Rc<str>),
}

/// What can fill a value of any type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filling {
    Undef,
    Poison,
    Zero,
}

impl Constant {
    pub const UNDEF: Constant = Constant::Filled(Filling::Undef);
}

/// What an aggregate or a vector is made of.
#[derive(Clone, Copy)]
enum Members<'cx> {
    Repeated(Type, u64),
    Listed(&'cx [Type]),
}

impl<'cx> Members<'cx> {
    fn of(cx: &'cx Context, ty: Type) -> Option<Self> {
        if let Some(array) = ty.get::<ArrayType>(cx) {
            Some(Members::Repeated(array.element_type, array.num_elements))
        } else if let Some(vector) = ty.get::<VectorType>(cx) {
            Some(Members::Repeated(vector.element, vector.shape.first()?.to_stored().unsigned_abs()))
        } else {
            ty.get::<StructType>(cx).map(|record| Members::Listed(record.elements()))
        }
    }

    fn len(self) -> u64 {
        match self {
            Members::Repeated(_, count) => count,
            Members::Listed(types) => types.len() as u64,
        }
    }

    /// `index` is under the length.
    fn ty(self, index: u64) -> Type {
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
fn part(cx: &Context, whole: &Constant, members: Members<'_>, index: u64) -> Result<Constant> {
    ensure!(index < members.len(), "has the position {index} in a constant of {} parts", members.len());
    let found = match *whole {
        Constant::Filled(filling) => Some(Constant::Filled(filling)),
        Constant::Parts(ref parts) => parts.get(index as usize).cloned(),
        Constant::Dense(dense, first) => {
            let ty = members.ty(index);
            scalar_count(cx, ty).and_then(|count| dense_at(cx, dense, first + index * count, ty))
        }
        Constant::Scalar(_) | Constant::Expression(_) => None,
    };
    found.ok_or_else(|| odessa::error!("can't be exported, since LLVM can't take this constant apart"))
}

/// The constant of type `ty` that starts at the number `first` of dense elements.
fn dense_at(cx: &Context, dense: Attribute, first: u64, ty: Type) -> Option<Constant> {
    if Members::of(cx, ty).is_some() {
        return Some(Constant::Dense(dense, first));
    }
    dense.get::<odessa::DenseElementsAttr>(cx)?.scalar(cx, first).map(Constant::Scalar)
}
