//! Integer and floating-point arithmetic, on scalars, vectors and tensors.

mod casts;
mod compare;
mod constant;
mod enums;
mod extended;
mod float;
mod integer;

pub use casts::*;
pub use compare::*;
pub use constant::*;
pub use enums::*;
pub use extended::*;
pub use float::*;
pub use integer::*;
use odessa::constraints::{Like, SignlessIntegerOrIndex};
use odessa::inlining::Inliner;
use odessa::interfaces::MaterializeConstant;
use odessa::prelude::*;

/// Integer and floating-point arithmetic, on scalars, vectors and tensors.
#[dialect(name = "arith", traits = [MaterializeConstant, Inliner])]
pub struct Arith;

impl Inliner for Arith {}

impl MaterializeConstant for Arith {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        let fits = value.ty(b) == Some(ty) && ConstantOp::check_value(b, value, ty).is_ok();
        fits.then(|| b.value(ConstantOp::build(value)).ok())?
    }
}

/// A signless integer or `index`, or a vector or tensor of one.
pub type IntegerLike = Like<SignlessIntegerOrIndex>;
/// A float, or a vector or tensor of one.
pub type FloatLike = Like<AnyFloat>;
/// `i1`, or a vector or tensor of it.
pub type BoolLike = Like<I1>;
