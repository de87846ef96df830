use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$lhs attr-dict `:` type($lhs) `to` type($lhs)")]
struct AddOp {
    lhs: Operand<I32>,
}

fn main() {}
