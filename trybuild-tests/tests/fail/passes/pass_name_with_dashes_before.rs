use odessa::prelude::*;

#[pass(name = "--tidy")]
pub struct Tidy;

impl Pass for Tidy {
    fn run(&self, _: Op, _: &mut Ir) -> Result {
        Ok(())
    }
}

fn main() {}
