use odessa::prelude::*;
use odessa_trybuild_tests::Cost;

struct Plain;

#[attach]
impl Cost for Plain {
    fn cost(&self, _: &Ir) -> u32 {
        1
    }
}

fn main() {}
