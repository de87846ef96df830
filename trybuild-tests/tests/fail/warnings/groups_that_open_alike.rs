#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", format = "$base (`,` $mask^)? (`,` $fill^)? attr-dict")]
pub struct XOp {
    base: Operand<I32>,
    mask: Option<Operand<I32>>,
    fill: Option<Operand<I32>>,
}

fn main() {}
