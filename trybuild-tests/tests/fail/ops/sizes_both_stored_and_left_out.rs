use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "zip", same_size_operands, operand_segments)]
pub struct ZipOp {
    left: Vec<Operand>,
    right: Vec<Operand>,
}

fn main() {}
