use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    dest: Successor,
}

fn main() {}
