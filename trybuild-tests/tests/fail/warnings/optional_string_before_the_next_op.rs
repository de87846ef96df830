#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", format = "attr-dict ($label^)?")]
pub struct XOp {
    label: Option<Attr<StringAttr>>,
}

fn main() {}
