use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[type_def(dialect = Demo, name = "x", verify_uses = check)]
pub struct XType {
    pub width: u32,
}

fn check(_: &XType, _: &Ir) -> Result {
    Ok(())
}

fn main() {}
