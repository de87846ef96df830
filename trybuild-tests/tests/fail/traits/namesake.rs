use odessa::prelude::*;
use odessa_trybuild_tests::{Demo, Field};

#[op_trait]
struct Ring;

#[op(dialect = Demo, name = "add", traits = [Ring, Field])]
struct AddOp;

fn main() {}
