use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", format = "$lhs attr-dict `:` type($lhs)")]
struct AddOp {
    lhs: Operand,
    #[field(same_type = lsh)]
    result: OpResult,
}

fn main() {}
