use odessa::prelude::*;

#[enum_def(flags)]
enum Access {
    Read = 1,
    Write = 2,
    Both = 3,
}

fn main() {}
