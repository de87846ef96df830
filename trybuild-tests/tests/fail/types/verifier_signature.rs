use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly", verify = Self::check)]
struct PolyType {
    degree: u32,
}

impl PolyType {
    fn check(&self) -> bool {
        self.degree > 0
    }
}

fn main() {}
