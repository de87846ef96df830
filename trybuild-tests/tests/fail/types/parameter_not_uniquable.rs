use odessa::prelude::*;
use odessa::text::{Parser, Printer};
use odessa_trybuild_tests::Demo;

#[type_def(dialect = Demo, name = "poly", parse = Self::parse, print = Self::print)]
struct PolyType {
    scale: f32,
}

impl PolyType {
    fn parse(_: &mut Parser) -> Result<Self> {
        Ok(Self { scale: 1.0 })
    }

    fn print(&self, _: &mut Printer) {}
}

fn main() {}
