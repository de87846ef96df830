#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", format = "`(` $inputs `)` type($inputs) `,` `done` attr-dict")]
pub struct XOp {
    inputs: Vec<Operand>,
}

fn main() {}
