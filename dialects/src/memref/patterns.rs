//! Canonicalisation through casts.

use odessa::interfaces::Cast;
use odessa::prelude::*;

use super::{CastOp, DimOp};

#[pattern]
fn cast_of_a_cast(op: CastOp, rw: &mut Rewriter) -> Rewrite {
    let original = rw.producer::<CastOp>(op.source(rw))?.source(rw);
    require(op.can_cast(rw, &[original.ty(rw)], &[op.dest(rw).ty(rw)]))?;
    op.set_source(rw, original);
    Ok(())
}

#[pattern]
fn dim_of_a_cast(op: DimOp, rw: &mut Rewriter) -> Rewrite {
    let original = rw.producer::<CastOp>(op.source(rw))?.source(rw);
    require(original.ty(rw).rank(rw) != Some(0))?;
    op.set_source(rw, original);
    Ok(())
}
