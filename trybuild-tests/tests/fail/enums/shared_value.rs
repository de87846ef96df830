use odessa::prelude::*;

#[enum_def]
enum Predicate {
    Eq = 1,
    Ne = 0,
    Lt,
}

fn main() {}
