use odessa::prelude::*;
use odessa_trybuild_tests::{Demo, Field as Body, Ring as Base};

#[op(dialect = Demo, name = "add", traits = [Body, Base])]
struct AddOp;

fn main() {}
