use odessa::prelude::*;
use odessa_trybuild_tests::{Demo, Field, Ring};

#[op(dialect = Demo, name = "add", traits = [Field, Ring])]
struct AddOp;

fn main() {}
