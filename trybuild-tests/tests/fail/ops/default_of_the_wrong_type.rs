use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    #[field(default = "four")]
    width: Attr<I64Attr>,
}

fn main() {}
