use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x")]
pub struct XOp {
    scale: odessa::props::Prop<f32>,
}

fn main() {}
