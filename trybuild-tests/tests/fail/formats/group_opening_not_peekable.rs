use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "attr-dict (type($rest) $rest^)?")]
struct AddOp {
    rest: Vec<Operand<I32>>,
}

fn main() {}
