use odessa::prelude::*;

#[interface]
trait Cost {
    fn cost(ir: &Ir) -> u32;
}

fn main() {}
