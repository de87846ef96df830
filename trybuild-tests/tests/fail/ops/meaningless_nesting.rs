use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    inputs: Option<Vec<Operand>>,
}

fn main() {}
