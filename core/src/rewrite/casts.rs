//! Cleaning up the casts that stand at the borders of a conversion.

use crate::builtin::UnrealizedConversionCastOp as CastOp;
use crate::ir::{Ir, Op, Result};

/// How far back a chain of casts is searched. It keeps the work linear, and ends a cycle in a graph region.
const LONGEST_ROUND_TRIP: usize = 64;

/// Removes those of `casts` that end a round trip, and then those that are unused.
pub(crate) fn reconcile_casts(mut casts: Vec<CastOp>, ir: &mut Ir) -> Result {
    for &cast in &casts {
        let earlier = |cast: &CastOp| {
            let inputs = cast.inputs(ir);
            inputs.first()?.defined_by::<CastOp>(ir).filter(|earlier| earlier.outputs(ir) == inputs)
        };
        let mut chain = std::iter::successors(Some(cast), earlier).take(LONGEST_ROUND_TRIP);
        let Some(start) = chain.find(|start| start.operand_types(ir).eq(cast.result_types(ir))) else {
            continue;
        };
        let pairs: Vec<_> = cast.outputs(ir).iter().copied().zip(start.inputs(ir).iter().copied()).collect();
        pairs.into_iter().for_each(|(output, original)| output.replace_uses(ir, original));
    }
    while let Some(cast) = casts.pop() {
        if !cast.is_erased(ir) && !cast.is_used(ir) {
            casts.extend(cast.inputs(ir).iter().filter_map(|input| input.defined_by::<CastOp>(ir)));
            Op::erase(*cast, ir)?;
        }
    }
    Ok(())
}
