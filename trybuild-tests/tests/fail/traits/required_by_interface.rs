use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op_trait]
struct Ring;

#[interface(requires = [Ring])]
trait Cost {
    fn cost(&self) -> u32;
}

#[op(dialect = Demo, name = "add", traits = [Cost, Ring])]
struct AddOp;

impl Cost for AddOp {
    fn cost(&self) -> u32 {
        1
    }
}

fn main() {}
