use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$width `:` attr-dict")]
struct AddOp {
    width: Attr<I64>,
}

fn main() {}
