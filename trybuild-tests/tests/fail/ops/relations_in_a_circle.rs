use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    #[field(same_type = rhs)]
    lhs: Operand,
    #[field(same_type = lhs)]
    rhs: Operand,
}

fn main() {}
