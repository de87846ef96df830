use odessa::prelude::*;

#[pattern]
fn tidy(_: ModuleOp) -> Rewrite {
    Ok(())
}

fn main() {}
