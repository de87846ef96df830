use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", trait = [Pure])]
struct AddOp;

fn main() {}
