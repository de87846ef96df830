use odessa::prelude::*;

#[pass(name = "tidy")]
pub struct Tidy {
    pub range: (u8, u8),
}

impl Pass for Tidy {
    fn run(&self, _: Op, _: &mut Ir) -> Result {
        Ok(())
    }
}

fn main() {}
