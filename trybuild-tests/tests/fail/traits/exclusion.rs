use odessa::prelude::*;
use odessa::traits::{NoTerminator, SingleBlockImplicitTerminator};
use odessa_trybuild_tests::Demo;

#[op(dialect = Demo, name = "end", traits = [Terminator])]
struct EndOp;

#[op(dialect = Demo, name = "add", traits = [NoTerminator, SingleBlockImplicitTerminator<EndOp>])]
struct AddOp {
    body: Region,
}

fn main() {}
