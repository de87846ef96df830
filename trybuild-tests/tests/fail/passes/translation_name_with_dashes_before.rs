use odessa::prelude::*;
use odessa::translations::{Translated, Translation};

/// Writes C.
#[odessa::translation(name = "--emit-c")]
pub struct EmitC;

impl Translation for EmitC {
    fn translate(&self, _: Op, _: &Ir) -> Result<Translated> {
        Ok(String::new().into())
    }
}

fn main() {}
