#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", format = "($hint^)? attr-dict `done`")]
pub struct XOp {
    hint: Option<Attr>,
}

fn main() {}
