use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$lhs attr-dict")]
struct AddOp {
    lhs: Operand<StringAttr>,
}

fn main() {}
