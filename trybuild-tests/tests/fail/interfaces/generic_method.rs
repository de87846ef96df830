use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[interface]
trait Visit {
    fn visit<F: Fn(Op)>(&self, f: F);
}

#[op(dialect = Demo, name = "add", traits = [Visit])]
struct AddOp;

impl Visit for AddOp {
    fn visit<F: Fn(Op)>(&self, f: F) {
        f(**self);
    }
}

fn main() {}
