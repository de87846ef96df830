use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "attr-dict type($width)")]
struct AddOp {
    width: Attr<I64Attr>,
}

fn main() {}
