use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(
    dialect = Demo,
    name = "add",
    format = "$lhs `,` $rhs
              attr-dict `:` type($lhs) `,` type($rsh)"
)]
struct AddOp {
    lhs: Operand,
    rhs: Operand,
}

fn main() {}
