use odessa::prelude::*;

#[pattern]
fn tidy(_: Value, _: &mut Rewriter) -> Rewrite {
    Ok(())
}

fn main() {}
