use odessa::prelude::*;

#[op_trait(verify_regions = check)]
struct Late;

#[op_trait(requires = [Late], verify = check)]
struct Early;

fn check(_: Op, _: &Ir) -> Result {
    Ok(())
}

fn main() {}
