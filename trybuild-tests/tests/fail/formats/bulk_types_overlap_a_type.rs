use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$lhs attr-dict `:` type($lhs) `in` functional-type(operands, results)")]
struct AddOp {
    lhs: Operand<I32>,
}

fn main() {}
