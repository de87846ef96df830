use odessa::prelude::*;
use odessa_trybuild_tests::{Binary, Demo};

#[op(dialect = Demo, name = "add", traits = [Binary])]
struct AddOp {
    lhs: Operand,
    rsh: Operand,
}

fn main() {}
