use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    #[field(name = "operandSegmentSizes")]
    sizes: Attr,
}

fn main() {}
