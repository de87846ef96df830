use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$lhs attr_dict")]
struct AddOp {
    lhs: Operand<I32>,
}

fn main() {}
