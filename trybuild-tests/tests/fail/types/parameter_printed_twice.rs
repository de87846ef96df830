use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly", format = "`<` $degree `,` params `>`")]
struct PolyType {
    degree: u32,
}

fn main() {}
