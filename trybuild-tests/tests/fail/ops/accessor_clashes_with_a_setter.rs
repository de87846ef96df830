use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add")]
struct AddOp {
    lhs: Operand,
    set_lhs: Attr<UnitAttr>,
}

fn lhs(op: AddOp, ir: &Ir) -> Value {
    op.lhs(ir)
}

fn main() {}
