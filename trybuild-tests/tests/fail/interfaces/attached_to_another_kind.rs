use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[interface(on = Type)]
pub trait Stored {}

#[attach]
impl Stored for StringAttr {}

fn main() {}
