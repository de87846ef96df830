use odessa::prelude::*;
use odessa::traits::ReturnLike;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", traits = [Terminator, ReturnLike])]
struct AddOp {
    result: OpResult,
}

fn main() {}
