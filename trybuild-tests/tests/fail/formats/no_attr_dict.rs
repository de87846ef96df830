use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$lhs")]
struct AddOp {
    lhs: Operand<I32>,
}

fn main() {}
