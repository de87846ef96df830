use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_trait]
struct Small;

#[op(dialect = Demo, name = "add", traits = [Small])]
struct AddOp;

fn main() {}
