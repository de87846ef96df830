use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    lhs: Operand,
    rhs: Operand,
}

fn build(b: &mut Builder, lhs: Value) -> Result<AddOp> {
    b.create(AddOp::build(lhs))
}

fn main() {}
