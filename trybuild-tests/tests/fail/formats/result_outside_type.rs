use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$result attr-dict")]
struct AddOp {
    result: OpResult<I32>,
}

fn main() {}
