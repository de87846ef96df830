use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

struct Ring;

#[op(dialect = Demo, name = "add", traits = [Pure, Ring])]
struct AddOp;

fn main() {}
