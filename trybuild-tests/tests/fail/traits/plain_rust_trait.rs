use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

trait Cost {}

#[op(dialect = Demo, name = "add", traits = [Cost])]
struct AddOp;

fn main() {}
