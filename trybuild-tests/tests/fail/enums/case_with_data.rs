use odessa::prelude::*;

#[enum_def]
enum Width {
    Any,
    Exactly(u32),
}

fn main() {}
