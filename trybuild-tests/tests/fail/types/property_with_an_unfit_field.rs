use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[param_def(property)]
pub struct Extent {
    pub size: odessa::Dim,
}

fn main() {}
