use odessa::prelude::*;
use odessa::traits::HasParent;
use odessa_trybuild_tests::Demo;

#[op_trait(requires = [HasParent<AddOp>])]
struct Nested;

#[op(dialect = Demo, name = "add", traits = [HasParent<AddOp>, Nested])]
struct AddOp;

fn main() {}
