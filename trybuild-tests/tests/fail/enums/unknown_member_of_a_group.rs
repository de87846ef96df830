use odessa::prelude::*;

#[enum_def(flags)]
enum Access {
    Read,
    Write,
    #[case(group = [Read, Wirte])]
    Both,
}

fn main() {}
