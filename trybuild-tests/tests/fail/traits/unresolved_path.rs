use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", traits = [Pure, Rign])]
struct AddOp {
    lhs: Operand,
}

fn lhs(op: AddOp, ir: &Ir) -> Value {
    op.lhs(ir)
}

fn main() {}
