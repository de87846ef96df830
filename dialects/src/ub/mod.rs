//! Undefined behaviour, made explicit.

use odessa::inlining::Inliner;
use odessa::interfaces::MaterializeConstant;
use odessa::prelude::*;
use odessa::traits::{ConstantLike, NeverContinues};

/// Undefined behaviour, made explicit.
#[dialect(name = "ub", traits = [MaterializeConstant, Inliner])]
pub struct Ub;

impl Inliner for Ub {}

impl MaterializeConstant for Ub {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        value.has::<PoisonKind>(b).then(|| b.value(PoisonOp::build().value(value).result(ty)).ok())?
    }
}

/// An attribute that says which parts of a value are poison.
#[attr_trait]
pub struct PoisonKind;

/// All of the value is poison.
#[attr_def(dialect = Ub, name = "poison", traits = [PoisonKind])]
pub struct PoisonAttr;

odessa::attr_constraint! {
    /// An attribute with the trait [`PoisonKind`](struct@PoisonKind).
    pub AnyPoison = "a kind of poison", |cx, attr| attr.has::<PoisonKind>(cx);
}

/// A value that makes the result of what uses it poison too, and branching on it undefined.
///
/// ```mlir
/// %p = ub.poison : i32
/// ```
#[op(dialect = Ub, name = "poison", traits = [ConstantLike, Pure], format = "attr-dict (`<` $value^ `>`)? `:` type($result)")]
pub struct PoisonOp {
    /// Which parts are poison.
    #[field(default = |cx| Attribute::new(cx, PoisonAttr).unwrap_or(Attribute::UNIT))]
    value: Attr<AnyPoison>,
    result: OpResult,
}

/// Ends a block that execution never reaches.
///
/// ```mlir
/// func.func @never() {
///   ub.unreachable
/// }
/// ```
#[op(dialect = Ub, name = "unreachable", traits = [Terminator, NeverContinues], format = "attr-dict")]
pub struct UnreachableOp {}
