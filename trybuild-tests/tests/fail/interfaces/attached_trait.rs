use odessa::prelude::*;
use odessa_trybuild_tests::{Demo, Ring};

#[op(dialect = Demo, name = "add")]
struct AddOp;

#[attach]
impl Ring for AddOp {}

fn main() {}
