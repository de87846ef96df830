use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly", format = "`<` $degree `>`")]
struct PolyType {
    degree: Degree,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Degree(u32);

impl odessa::Param for Degree {}

fn main() {}
