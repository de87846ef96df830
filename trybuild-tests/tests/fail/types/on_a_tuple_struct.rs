use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly")]
struct PolyType(u32);

#[op(dialect = Demo, name = "add")]
struct AddOp {
    lhs: Operand<PolyType>,
}

fn main() {}
