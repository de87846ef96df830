use odessa::prelude::*;
use odessa_trybuild_tests::{Demo, Field, Ring};

#[op(
    dialect = Demo,
    name = "add",
    traits = [Field, Ring],
    verfy = Self::check,
    format = "$lhs `,` $lhs"
)]
struct AddOp {
    #[field(default = 1)]
    lhs: Operand,
    width: u32,
}

fn main() {}
