use odessa::prelude::*;
use odessa_trybuild_tests::{Cost, Demo, Ring};

#[op_trait(group = [Ring, Cost])]
struct Costly;

#[op(dialect = Demo, name = "add", traits = [Costly])]
struct AddOp;

fn main() {}
