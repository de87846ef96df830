#![deny(deprecated)]

use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x", format = "`<` $key `:` $ty `>`")]
pub struct XType {
    pub key: Attribute,
    pub ty: Type,
}

fn main() {}
