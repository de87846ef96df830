//! Casts.

use smallvec::SmallVec;

use crate::ir::{Context, Dyn, Ir, Result, Type};
use crate::{bail, ensure, interface};

/// An op that converts its operands to the types of its results. One that changes no type folds away.
#[interface(verify_regions = verify_cast)]
pub trait Cast {
    /// Whether an op of this kind can convert `from` to `to`.
    fn can_cast(&self, cx: &Context, from: &[Type], to: &[Type]) -> bool;

    /// What `can_cast` asks for, to explain a refusal.
    fn rule(&self) -> Option<&'static str> {
        None
    }
}

fn verify_cast(cast: Dyn<dyn Cast>, ir: &Ir) -> Result {
    let from: SmallVec<[Type; 2]> = cast.operand_types(ir).collect();
    let to: SmallVec<[Type; 2]> = cast.result_types(ir).collect();
    ensure!(!to.is_empty(), "is a cast, so it needs at least one result");
    if cast.can_cast(ir, &from, &to) {
        return Ok(());
    }
    let rule = cast.rule().map(|rule| format!(": {rule}")).unwrap_or_default();
    match (from.as_slice(), to.as_slice()) {
        ([from], [to]) => bail!("can't cast {from} to {to}{rule}"),
        (from, to) => bail!("can't cast {from} to {to}{rule}"),
    }
}
