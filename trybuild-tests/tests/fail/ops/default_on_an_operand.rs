use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    #[field(default = 0)]
    lhs: Operand,
}

fn main() {}
