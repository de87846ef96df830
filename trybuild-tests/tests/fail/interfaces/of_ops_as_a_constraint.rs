use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[interface]
pub trait Cost {}

#[op(dialect = Demo, name = "x")]
pub struct XOp {
    input: Operand<dyn Cost>,
}

fn main() {}
