use odessa::prelude::*;
use odessa_trybuild_tests::{Cost, Demo, Ring};

#[op(dialect = Demo, name = "add", traits = [Ring, Cost], verify = Self::check, format = "$lhs")]
struct AddOp {
    lhs: Operand<StringAttr>,
}

impl AddOp {
    fn check(self) {}
}

fn main() {}
