//! Making, reading and reshaping tensors, which are values: no op changes one.

mod create;
mod elements;
mod shape;
mod slices;

pub use create::*;
pub use elements::*;
use odessa::inlining::Inliner;
use odessa::interfaces::MaterializeConstant;
use odessa::prelude::*;
pub use shape::*;
pub use slices::*;

use crate::arith::Arith;

/// Making, reading and reshaping tensors.
#[dialect(name = "tensor", depends = [Arith], traits = [MaterializeConstant, Inliner])]
pub struct Tensor;

impl Inliner for Tensor {}

impl MaterializeConstant for Tensor {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        Arith.materialize_constant(b, value, ty)
    }
}
