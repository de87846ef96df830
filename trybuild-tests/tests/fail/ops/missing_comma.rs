use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add" traits = [Pure])]
struct AddOp;

fn main() {}
