#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", format = "(`from` $start^ `to` $end)? attr-dict")]
pub struct XOp {
    start: Option<Attr<I64Attr>>,
    end: Option<Attr<I64Attr>>,
}

fn main() {}
