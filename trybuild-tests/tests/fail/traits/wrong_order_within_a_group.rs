use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op_trait]
struct Ring;

#[op_trait(requires = [Ring])]
struct Field;

#[op_trait(group = [Field, Ring])]
struct Algebraic;

#[op(dialect = Demo, name = "add", traits = [Algebraic])]
struct AddOp;

fn main() {}
