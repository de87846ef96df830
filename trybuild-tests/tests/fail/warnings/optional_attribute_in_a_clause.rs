#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", format = "oilist(`span` $start `to` $end) attr-dict")]
pub struct XOp {
    start: Option<Attr<I64Attr>>,
    end: Option<Operand<I32>>,
}

fn main() {}
