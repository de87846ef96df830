use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", verify = Self::check)]
struct AddOp;

impl AddOp {
    fn check(&self, _: &Ir) -> bool {
        true
    }
}

fn main() {}
