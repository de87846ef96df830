use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op_trait]
struct Ring;

#[op_trait(requires = [Ring])]
struct Field;

#[op(dialect = Demo, name = "add", traits = [Field, Pure, Ring])]
struct AddOp;

fn main() {}
