use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly", format = "`<` $terms `,` $degree `>`")]
struct PolyType {
    terms: Vec<i64>,
    degree: u32,
}

fn main() {}
