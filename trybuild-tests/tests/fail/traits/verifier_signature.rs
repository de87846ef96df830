use odessa::prelude::*;

#[op_trait(verify = check)]
struct Ring;

fn check(_: Op) -> bool {
    true
}

fn main() {}
