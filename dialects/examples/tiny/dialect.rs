//! The language's own ops. Functions and calls are those of `func`.

use odessa::interfaces::{Constants, MaterializeConstant};
use odessa::prelude::*;
use odessa::traits::ConstantLike;
use odessa_dialects::func::Func;

/// Expressions over 64-bit integers.
#[dialect(name = "tiny", depends = [Func], traits = [MaterializeConstant])]
pub struct Tiny;

/// A literal.
#[op(dialect = Tiny, name = "number", traits = [Pure, ConstantLike], format = "$value attr-dict")]
pub struct NumberOp {
    value: Attr<I64Attr>,
    result: OpResult<I64>,
}

macro_rules! arithmetic {
    ($($(#[$doc:meta])* $op:ident = $name:literal, $compute:path;)*) => {$(
        $(#[$doc])*
        #[op(dialect = Tiny, name = $name, traits = [Pure, Commutative], format = "$lhs `,` $rhs attr-dict", fold = Self::fold)]
        pub struct $op {
            lhs: Operand<I64>,
            rhs: Operand<I64>,
            result: OpResult<I64>,
        }

        impl $op {
            fn fold(self, constants: Constants<Self>, ir: &Ir) -> Option<Attribute> {
                let value = $compute(constants.lhs()?.as_i64(ir)?, constants.rhs()?.as_i64(ir)?);
                Some(Attribute::int(ir, Type::I64, value))
            }
        }
    )*};
}

arithmetic! {
    /// A sum, which wraps around.
    AddOp = "add", i64::wrapping_add;
    /// A product, which wraps around.
    MulOp = "mul", i64::wrapping_mul;
}

/// Whether one number is less than another.
#[op(dialect = Tiny, name = "less", traits = [Pure], format = "$lhs `,` $rhs attr-dict")]
pub struct LessOp {
    lhs: Operand<I64>,
    rhs: Operand<I64>,
    result: OpResult<I1>,
}

/// One of two numbers, both of which are computed.
#[op(dialect = Tiny, name = "if", traits = [Pure], format = "$condition `then` $yes `else` $no attr-dict")]
pub struct IfOp {
    condition: Operand<I1>,
    yes: Operand<I64>,
    no: Operand<I64>,
    result: OpResult<I64>,
}

impl MaterializeConstant for Tiny {
    fn materialize_constant(&self, b: &mut Builder, value: Attribute, _: Type) -> Option<Value> {
        let number = NumberOp::build(value.as_i64(b)?);
        b.value(number).ok()
    }
}
