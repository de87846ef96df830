use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op_trait]
pub struct Ring;

#[op_trait(requires = [Ring])]
pub struct Field;

type Commutative = Ring;

#[op_trait(requires = [Commutative])]
pub struct Abelian;

fn main() {}
