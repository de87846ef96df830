use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "oilist(`by` $width) `by` $lhs attr-dict")]
struct AddOp {
    lhs: Operand<I32>,
    width: Option<Attr<I64Attr>>,
}

fn main() {}
