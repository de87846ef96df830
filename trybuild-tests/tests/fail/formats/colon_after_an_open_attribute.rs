use odessa::IntegerAttr;
use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$value `:` type($result) attr-dict")]
struct AddOp {
    value: Attr<IntegerAttr>,
    result: OpResult,
}

fn main() {}
