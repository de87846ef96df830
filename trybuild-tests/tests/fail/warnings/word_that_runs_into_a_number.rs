#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", format = "`x` `` $size attr-dict")]
pub struct XOp {
    size: Attr<I64Attr>,
}

fn main() {}
