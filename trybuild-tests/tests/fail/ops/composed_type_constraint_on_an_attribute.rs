use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "(`by` $width^)? attr-dict")]
struct AddOp {
    width: Option<Attr<odessa::constraints::ArrayOf<I64>>>,
}

fn main() {}
