//! Two passes of one name fail every context, so they have a program of their own.

use odessa::prelude::*;

#[pass(name = "cse")]
struct MyCse;

impl Pass for MyCse {
    fn run(&self, _: Op, _: &mut Ir) -> Result {
        Ok(())
    }
}

#[test]
fn two_passes_of_one_name() {
    let error = Context::try_new().unwrap_err().to_string();
    for part in ["two passes are named 'cse'", "passes/cse.rs:", "duplicate_passes.rs:5"] {
        assert!(error.replace('\\', "/").contains(part), "{error}");
    }
}
