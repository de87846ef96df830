//! Interfaces of dialects.

use crate::interface;
use crate::ir::{Attribute, Builder, Ir, NamedAttr, Op, Result, Type, Value};

/// A dialect that can turn what its folders return into ops.
#[interface(on = Dialect)]
pub trait MaterializeConstant {
    /// Creates an op whose result is `value`, of type `ty`, if the dialect has one.
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value>;
}

/// A dialect that checks the discardable attributes whose names start with its own.
#[interface(on = Dialect)]
pub trait VerifyAttribute {
    /// Checks `attr` on `op`, before the op itself is verified.
    fn verify_op_attribute(&self, op: Op, attr: NamedAttr, ir: &Ir) -> Result;

    /// Checks `attr` on an argument of `function`.
    fn verify_argument_attribute(&self, _function: Op, _index: usize, _attr: NamedAttr, _ir: &Ir) -> Result {
        Ok(())
    }

    /// Checks `attr` on a result of `function`.
    fn verify_result_attribute(&self, _function: Op, _index: usize, _attr: NamedAttr, _ir: &Ir) -> Result {
        Ok(())
    }
}
