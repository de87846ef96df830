use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x")]
pub struct XOp {
    inputs: Vec<Operand>,
}

pub fn build(types: &[Type]) {
    let _ = XOp::build(types);
}

fn main() {}
