use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "(`by` $width^)? attr-dict")]
struct AddOp {
    width: Attr<I64Attr>,
}

fn main() {}
