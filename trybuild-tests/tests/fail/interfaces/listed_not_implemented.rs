use odessa::prelude::*;
use odessa_trybuild_tests::{Cost, Demo, Ring};

#[op(dialect = Demo, name = "add", traits = [Ring, Cost])]
struct AddOp;

fn main() {}
