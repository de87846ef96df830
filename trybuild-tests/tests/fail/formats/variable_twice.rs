use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$lhs `,` $lhs attr-dict")]
struct AddOp {
    lhs: Operand<I32>,
}

fn main() {}
