use odessa::prelude::*;
use odessa_trybuild_tests::{Binary, Demo};

#[op(dialect = Demo, name = "add", traits = [Binary], format = "$lhs `,` $rhs attr-dict `:` type($lhs)")]
struct AddOp {
    lhs: Operand,
    rhs: u32,
}

fn lhs(op: AddOp, ir: &Ir) -> Value {
    op.lhs(ir)
}

fn main() {}
