use odessa::prelude::*;

#[dialect(name = "demo")]
pub struct Demo;

#[op_trait]
pub struct Ring;

#[op_trait(requires = [Ring])]
pub struct Field;

type Commutative = Field;

#[op(dialect = Demo, name = "add", traits = [Commutative, Ring])]
pub struct AddOp;

fn main() {}
