use odessa::prelude::*;
use odessa_trybuild_tests::Demo;

#[interface(on = Type)]
trait Bits {
    fn bits(&self) -> u32;
}

#[type_def(dialect = Demo, name = "byte", traits = [Bits])]
struct ByteType;

fn main() {}
