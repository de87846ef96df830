#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x", format = "`<` $size (`,` $align^)? (`,` $bank^)? `>`")]
pub struct XType {
    pub size: u32,
    pub align: Option<u32>,
    pub bank: Option<u32>,
}

fn main() {}
