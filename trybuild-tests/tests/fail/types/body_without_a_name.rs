use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x")]
pub struct XType {
    #[field(body)]
    pub fields: Option<Vec<Type>>,
}

fn main() {}
