use odessa::prelude::*;

struct Poly;

#[op(dialect = Poly, name = "add")]
struct AddOp;

fn main() {}
