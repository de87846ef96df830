use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", fold = Self::fold)]
struct AddOp {
    result: OpResult,
}

impl AddOp {
    fn fold(self, _: &Ir) -> Option<Attribute> {
        None
    }
}

fn main() {}
