use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    size: Operand,
    #[field(name = "size")]
    static_size: Attr<I64Attr>,
}

fn main() {}
