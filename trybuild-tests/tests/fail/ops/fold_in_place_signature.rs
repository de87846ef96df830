use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op(dialect = Demo, name = "x", fold_in_place = fold)]
pub struct XOp;

fn fold(_: XOp, _: &Ir) -> bool {
    false
}

fn main() {}
