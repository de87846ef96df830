use odessa::prelude::*;
use odessa_trybuild_tests::{Cost, Demo};

#[op(dialect = Demo, name = "add")]
struct AddOp;

impl Cost for AddOp {
    fn cost(&self, _: &Ir) -> u32 {
        1
    }
}

fn main() {}
