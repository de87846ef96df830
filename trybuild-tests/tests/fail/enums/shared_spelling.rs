use odessa::prelude::*;

#[enum_def]
enum Predicate {
    Eq,
    #[case(name = "eq")]
    Equal,
}

fn main() {}
