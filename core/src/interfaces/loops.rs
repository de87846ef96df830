//! Loops.

use crate::ir::{Dyn, Ir, Region, Result, Value};
use crate::{ensure, interface};

/// An op that runs regions again and again, and may carry values from one iteration to the next.
///
/// The verifier calls these methods once the nested ops have passed.
#[interface(has_regions, verify_regions = verify_loop)]
pub trait Loop {
    /// The regions that repeat.
    fn loop_regions<'a>(&self, ir: &'a Ir) -> &'a [Region] {
        self.regions(ir)
    }

    /// The block arguments that count the iterations.
    fn induction_variables<'a>(&self, _ir: &'a Ir) -> &'a [Value] {
        &[]
    }

    /// The operands that the carried values start as.
    fn initial_values<'a>(&self, _ir: &'a Ir) -> &'a [Value] {
        &[]
    }

    /// The block arguments that hold the carried values.
    fn carried_arguments<'a>(&self, _ir: &'a Ir) -> &'a [Value] {
        &[]
    }

    /// What an iteration passes to the next, if a terminator says that.
    fn yielded_values<'a>(&self, _ir: &'a Ir) -> Option<&'a [Value]> {
        None
    }

    /// The results that hold the carried values at the end, if some do.
    fn final_values<'a>(&self, _ir: &'a Ir) -> Option<&'a [Value]> {
        None
    }
}

fn verify_loop(op: Dyn<dyn Loop>, ir: &Ir) -> Result {
    let carried = op.carried_arguments(ir);
    let lists = [
        ("initial value", Some(op.initial_values(ir))),
        ("yielded value", op.yielded_values(ir)),
        ("result", op.final_values(ir)),
    ];
    for (what, values) in lists {
        let Some(values) = values else { continue };
        ensure!(
            values.len() == carried.len(),
            "carries {} values, but has {} {what}s",
            carried.len(),
            values.len()
        );
        for (index, (value, argument)) in values.iter().zip(carried).enumerate() {
            let found = value.ty(ir);
            let expected = argument.ty(ir);
            ensure!(
                found == expected,
                "carries {expected} at position {index}, but the {what} there is {found}"
            );
        }
    }
    Ok(())
}
