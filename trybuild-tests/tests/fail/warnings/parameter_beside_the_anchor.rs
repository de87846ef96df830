#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x", format = "(`<` $low^ `to` $high `>`)?")]
pub struct XType {
    pub low: Option<u32>,
    pub high: Option<u32>,
}

fn main() {}
