use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, nmae = "add")]
struct AddOp;

fn main() {}
