//! What both tiling and lowering ask of a loop.

use odessa::error;
use odessa::prelude::*;

use super::CanonicalLoopOp;

/// The loop that `handle` stands for, now that the transformations before are applied.
pub(super) fn loop_of(handle: Value, ir: &Ir) -> Result<CanonicalLoopOp> {
    let definition = handle.handle_definition(ir).and_then(|definition| definition.op.cast(ir));
    definition.ok_or_else(|| error!("applies to a loop that an unknown transformation makes"))
}

/// The type of a trip count or a tile size, which arith must be able to compute with.
pub(super) fn counting_type(count: Value, ir: &Ir) -> Result<Type> {
    let ty = count.ty(ir);
    let is_countable = ty == Type::INDEX || ty.is_signless_integer(ir) && ty.int_width(ir) != Some(0);
    ensure!(
        is_countable,
        "can be lowered only if it counts in index or a signless integer with bits, not in {ty}"
    );
    Ok(ty)
}
