use odessa::prelude::*;

#[op_trait]
trait Ring {}

fn main() {}
