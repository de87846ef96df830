use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", verify = Self::check)]
struct AddOp;

fn main() {}
