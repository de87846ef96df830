use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    lhs: Operand,
    #[cfg(test)]
    rhs: Operand,
}

fn main() {}
