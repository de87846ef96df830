use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "attr-dict")]
struct AddOp {
    body: Region,
}

fn main() {}
