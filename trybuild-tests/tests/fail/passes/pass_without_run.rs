use odessa::prelude::*;

#[pass(name = "tidy")]
pub struct Tidy;

fn main() {}
