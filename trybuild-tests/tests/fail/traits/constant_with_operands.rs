use odessa::prelude::*;
use odessa::traits::ConstantLike;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", traits = [ConstantLike])]
struct AddOp {
    input: Operand,
    result: OpResult,
}

fn main() {}
