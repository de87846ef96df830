use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "attr-dict", parse = Self::parse, print = Self::print)]
struct AddOp;

fn main() {}
