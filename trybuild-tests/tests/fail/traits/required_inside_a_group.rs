use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op_trait]
struct Ring;

#[op_trait(requires = [Ring])]
struct Field;

#[op_trait(group = [Pure, Ring])]
struct Basics;

#[op(dialect = Demo, name = "add", traits = [Field, Basics])]
struct AddOp;

fn main() {}
