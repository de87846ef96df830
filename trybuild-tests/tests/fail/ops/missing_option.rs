use odessa::prelude::*;

#[op(name = "add")]
struct AddOp {
    lhs: Operand,
}

fn lhs(op: AddOp, ir: &Ir) -> Value {
    op.lhs(ir)
}

fn main() {}
