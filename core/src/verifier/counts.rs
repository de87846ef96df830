//! The counts that traits ask for, where optional or variadic fields could fall short of them.

use crate::ensure;
use crate::ir::{Counted, Ir, Op, OpDef, Result};

/// Whether the fields of `def` allow an op with fewer parts than one of its traits needs.
pub(super) fn may_fall_short(def: &OpDef) -> bool {
    let mut counts = def.traits().iter().flat_map(|entry| (entry.def)().counts);
    counts.any(|&(parts, wanted)| parts.allowed_by(def).min < wanted.min)
}

pub(super) fn verify(op: Op, ir: &Ir) -> Result {
    for entry in op.parts(ir).def().traits() {
        let def = (entry.def)();
        for &(parts, wanted) in def.counts {
            let found = match parts {
                Counted::Operands => op.operands(ir).len(),
                Counted::Results => op.results(ir).len(),
                Counted::Regions => op.regions(ir).len(),
                Counted::Successors => op.successors(ir).len(),
            };
            ensure!(
                wanted.contains(found),
                "needs {} for {}, but has {found}",
                parts.describe(wanted),
                def.name
            );
        }
    }
    Ok(())
}
