use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[enum_def(dialect = Demo, name = "side", convert = read)]
pub enum Side {
    Left,
    Right,
}

fn main() {}
