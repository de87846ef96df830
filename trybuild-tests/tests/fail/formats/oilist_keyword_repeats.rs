use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "oilist(`by` $width | `by` $rest) attr-dict")]
struct AddOp {
    width: Option<Attr<I64Attr>>,
    rest: Vec<Operand<I32>>,
}

fn main() {}
