use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    #[field(default = 4)]
    label: Attr<StringAttr>,
}

fn main() {}
