use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    width: Attr<I64Attr>,
}

fn build(b: &mut Builder) -> Result<AddOp> {
    b.create(AddOp::build("four"))
}

fn main() {}
