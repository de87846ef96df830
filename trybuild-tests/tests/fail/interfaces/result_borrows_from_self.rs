use odessa::prelude::*;

#[interface]
trait Labelled {
    fn label(&self, ir: &Ir) -> &str;
}

fn main() {}
