use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", traits = [Terminator], format = "attr-dict")]
struct AddOp {
    dest: Successor,
}

fn main() {}
