use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "add", infer = Self::infer)]
struct AddOp {
    result: OpResult,
}

impl AddOp {
    fn infer(_: AddOpAdaptor, _: &Ir) -> Type {
        Type::I1
    }
}

fn main() {}
