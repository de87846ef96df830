use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp(Operand, Operand);

fn lhs(op: AddOp, ir: &Ir) -> Value {
    op.lhs(ir)
}

fn main() {}
