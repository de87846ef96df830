use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", name = "sum")]
struct AddOp;

fn main() {}
