use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", traits = [SameOperandsAndResultType], format = "$lhs `,` $rhs attr-dict")]
struct AddOp {
    lhs: Operand<AnyFloat>,
    rhs: Operand<AnyFloat>,
    result: OpResult<AnyFloat>,
}

fn main() {}
