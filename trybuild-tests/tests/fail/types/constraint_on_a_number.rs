use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x")]
pub struct XType {
    #[field(constraint = AnyInteger)]
    pub width: u32,
}

fn main() {}
