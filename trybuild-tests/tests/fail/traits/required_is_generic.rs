use odessa::prelude::*;
use odessa::traits::HasParent;
use odessa_trybuild_tests::Demo;

#[op_trait(requires = [HasParent])]
struct Nested;

#[op(dialect = Demo, name = "add", traits = [Nested, HasParent<AddOp>])]
struct AddOp;

fn main() {}
