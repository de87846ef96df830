use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[interface]
pub trait Cost {
    fn cost<T>(unit: T) -> u32;
}

fn main() {}
