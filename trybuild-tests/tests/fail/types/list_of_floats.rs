use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly")]
struct PolyType {
    terms: Vec<f32>,
}

fn main() {}
