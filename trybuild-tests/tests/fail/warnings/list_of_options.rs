#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x", format = "`<` $sizes `>`")]
pub struct XType {
    pub sizes: Vec<Option<u32>>,
}

fn main() {}
