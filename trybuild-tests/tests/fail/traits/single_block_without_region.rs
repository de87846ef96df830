use odessa::prelude::*;
use odessa::traits::SingleBlock;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", traits = [SingleBlock])]
struct AddOp;

fn main() {}
