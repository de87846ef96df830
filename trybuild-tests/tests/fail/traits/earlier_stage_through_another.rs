use odessa::prelude::*;

#[op_trait(verify = check)]
struct Late;

#[op_trait(requires = [Late])]
struct Silent;

#[op_trait(requires = [Silent], verify_structure = check)]
struct Early;

fn check(_: Op, _: &Ir) -> Result {
    Ok(())
}

fn main() {}
