use odessa::prelude::*;

#[dialect(name = "my.poly")]
struct Poly;

#[op(dialect = Poly, name = "add")]
struct AddOp;

fn main() {}
