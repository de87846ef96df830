use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x")]
pub struct XType {
    #[field(constraint = I64Attr)]
    pub element: Type,
}

fn main() {}
