use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly")]
struct PolyType {
    #[field(default = "one")]
    degree: u32,
}

fn main() {}
