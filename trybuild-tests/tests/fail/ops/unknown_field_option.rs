use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    lhs: Operand,
    #[field(same_typ = lhs)]
    rhs: Operand,
}

fn main() {}
