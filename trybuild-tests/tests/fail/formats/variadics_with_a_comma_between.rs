use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$rest `,` $more attr-dict")]
struct AddOp {
    rest: Vec<Operand<I32>>,
    more: Vec<Operand<I32>>,
}

fn main() {}
