//! How the iterations of a parallel loop combine what they compute.

use rustc_hash::FxHashSet;

use crate::ir::{Dyn, Ir, Op, Result, Value};
use crate::traits::Terminator;
use crate::{error, interface, message};

/// The terminator of a parallel loop, whose one region holds [`ParallelCombining`] ops.
#[interface(requires = [Terminator], regions = 1)]
pub trait InParallel {
    /// The block arguments of the loop from which its results are built.
    fn shared_outputs<'a>(&self, ir: &'a Ir) -> &'a [Value];
}

/// An op within an [`InParallel`] terminator that writes one iteration's share of a result.
///
/// It has no verifier, since one could not trust these methods on an op that has not passed its own.
/// The terminator calls [`Dyn::verify_combining_ops`] after they have.
#[interface]
pub trait ParallelCombining {
    /// What it writes into.
    fn updated_destinations<'a>(&self, ir: &'a Ir) -> &'a [Value];

    /// The loop whose iterations it combines.
    fn iterating_parent(&self, ir: &Ir) -> Option<Op> {
        self.parent(ir).filter(|parent| parent.has::<dyn InParallel>(ir))?.parent(ir)
    }
}

impl Dyn<dyn InParallel> {
    /// It holds only combining ops. This calls none of their methods, so it may run before they have passed.
    pub fn verify_only_combining_ops(self, ir: &Ir) -> Result {
        let mut ops = self.children(ir);
        let Some(other) = ops.find(|op| !op.has::<dyn ParallelCombining>(ir)) else { return Ok(()) };
        let error = error!("may hold only parallel combining ops, which '{}' is not", other.name(ir));
        Err(error.note_at(other.location(ir), "it is here"))
    }

    /// For an implementer's `verify_regions`: it holds only combining ops, and each destination of theirs is
    /// one of the shared outputs. The loop's results are built from those alone, so any other write would be
    /// lost.
    pub fn verify_combining_ops(self, ir: &Ir) -> Result {
        self.verify_only_combining_ops(ir)?;
        let shared: FxHashSet<&Value> = self.shared_outputs(ir).iter().collect();
        for op in self.children(ir) {
            let Some(combining) = op.interface::<dyn ParallelCombining>(ir) else { continue };
            if let Some(stray) =
                combining.updated_destinations(ir).iter().find(|value| !shared.contains(value))
            {
                let error =
                    op.error(ir, message!("may only write into a shared output of the enclosing loop"));
                return Err(error.note_at(stray.location(ir), "its destination is defined here"));
            }
        }
        Ok(())
    }
}
