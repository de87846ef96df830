use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[attr_def(dialect = Demo, name = "ring")]
pub struct RingAttr;

#[type_def(dialect = Demo, name = "x")]
pub struct XType {
    pub ring: RingAttr,
}

fn main() {}
