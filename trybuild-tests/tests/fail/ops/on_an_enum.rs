use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
enum AddOp {
    Signed,
}

fn lhs(op: AddOp, ir: &Ir) -> Value {
    op.lhs(ir)
}

fn main() {}
