//! Traits whose promise the fields alone don't keep.

use odessa::passes::{Canonicalize, Pipeline};
use odessa::prelude::*;
use odessa::traits::{ConstantLike, Involution};

use crate::support::{assert_says, ops_named, parse, try_parse};

#[dialect(name = "ruled")]
pub struct Ruled;

#[op(dialect = Ruled, name = "flip", traits = [Involution])]
pub struct FlipOp {
    input: Option<Operand>,
    result: Option<OpResult>,
}

#[op(dialect = Ruled, name = "constant", traits = [ConstantLike])]
pub struct ConstantOp {
    value: Attr,
    result: OpResult,
}

#[op(dialect = Ruled, name = "scale", traits = [Commutative])]
pub struct ScaleOp {
    count: Operand<AnyInteger>,
    value: Operand,
    result: OpResult,
}

#[op(dialect = Ruled, name = "widen", traits = [Commutative])]
pub struct WidenOp {
    lhs: Operand,
    rhs: Operand,
    #[field(same_type = lhs)]
    result: OpResult,
}

#[test]
fn an_optional_field_does_not_skip_a_count() {
    let mut ir = Ir::new(&Context::new());
    let error = try_parse(&mut ir, "%0 = \"ruled.flip\"() : () -> i32").err().unwrap();
    assert_says(&error, "'ruled.flip' op needs 1 operand for Involution, but has 0");
    let error =
        try_parse(&mut ir, "%0 = \"x.v\"() : () -> i32 \"ruled.flip\"(%0) : (i32) -> ()").err().unwrap();
    assert_says(&error, "needs 1 result for Involution, but has 0");
}

#[test]
fn a_commutative_op_is_reordered_only_where_it_stays_valid() -> Result {
    let (mut ir, module) = parse(
        r#"%two = "ruled.constant"() <{value = 2 : i32}> : () -> i32
           %f, %i = "x.values"() : () -> (f32, i8)
           %a = "ruled.scale"(%two, %f) : (i32, f32) -> f32
           %b = "ruled.scale"(%two, %i) : (i32, i8) -> f32
           %w = "ruled.widen"(%two, %i) : (i32, i8) -> i32"#,
    );
    Pipeline::new().pass(Canonicalize::default()).run(*module, &mut ir)?;
    let ops = [ops_named(module, "ruled.scale", &ir), ops_named(module, "ruled.widen", &ir)].concat();
    let first_types: Vec<_> = ops.iter().map(|op| op.operands(&ir)[0].ty(&ir)).collect();
    assert_eq!(first_types, [Type::I32, Type::I8, Type::I32]);
    Ok(())
}
