use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", traits = [Terminator])]
struct AddOp {
    cases: Vec<Successor>,
    fallback: Successor,
}

fn main() {}
