use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x")]
pub struct XType {
    pub name: String,
    #[field(body)]
    pub fields: Vec<Type>,
}

fn main() {}
