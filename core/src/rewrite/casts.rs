//! Cleaning up the casts that stand at the borders of a conversion.

use crate::analysis::Worklist;
use crate::builtin::UnrealizedConversionCastOp as CastOp;
use crate::ir::{Ir, Result};

/// How far back a chain of casts is searched. It keeps the work linear, and ends a cycle in a graph region.
const MAX_ROUND_TRIP: usize = 64;

/// Removes those of `casts` that end a round trip, and then those that are unused.
pub(crate) fn reconcile_casts(casts: &[CastOp], ir: &mut Ir) -> Result {
    for &cast in casts {
        let Some(start) = start_of_round_trip(cast, ir) else { continue };
        for (index, original) in start.inputs(ir).to_vec().into_iter().enumerate() {
            cast.outputs(ir)[index].replace_uses(ir, original);
        }
    }
    let mut worklist = Worklist::default();
    worklist.seed(casts.iter().rev().map(|cast| **cast));
    while let Some(cast) = worklist.pop() {
        if cast.is_erased(ir) || cast.is_used(ir) {
            continue;
        }
        for source in cast.operands(ir).iter().filter_map(|input| input.defined_by::<CastOp>(ir)) {
            worklist.revisit(*source, ir);
        }
        cast.erase(ir)?;
    }
    Ok(())
}

/// The nearest cast, on the chain that ends in `last`, that starts from the types that `last` gives.
fn start_of_round_trip(last: CastOp, ir: &Ir) -> Option<CastOp> {
    let mut cast = last;
    for _ in 0..MAX_ROUND_TRIP {
        let inputs = cast.inputs(ir);
        if cast.operand_types(ir).eq(last.result_types(ir)) {
            return Some(cast);
        }
        cast = inputs.first()?.defined_by::<CastOp>(ir).filter(|earlier| earlier.outputs(ir) == inputs)?;
    }
    None
}
