//! Branches between the blocks of one region.

use crate::ir::{Attribute, Context, Dyn, Ir, Result, Type, Value};
use crate::traits::Terminator;
use crate::{ensure, interface};

/// A terminator that passes operands to the arguments of its successors.
#[interface(requires = [Terminator], verify_regions = verify_branch)]
pub trait Branch {
    /// What it passes to the successor at `index`.
    fn successor_operands<'a>(&self, ir: &'a Ir, index: usize) -> &'a [Value];

    /// What it passes to each successor. Override this if finding one list takes more than constant time.
    fn all_successor_operands<'a>(&self, ir: &'a Ir) -> Vec<&'a [Value]> {
        (0..self.successors(ir).len()).map(|index| self.successor_operands(ir, index)).collect()
    }

    /// How many leading arguments of that successor it makes up itself, as a call's results are.
    fn produced_arguments(&self, _ir: &Ir, _index: usize) -> usize {
        0
    }

    /// The index of the successor that it takes, if the operands that are `constants` decide that.
    fn taken_successor(&self, _ir: &Ir, _constants: &[Option<Attribute>]) -> Option<usize> {
        None
    }

    /// Whether a value of type `from` may be passed to an argument of type `to`.
    fn can_pass(&self, _cx: &Context, from: Type, to: Type) -> bool {
        from == to
    }
}

fn verify_branch(branch: Dyn<dyn Branch>, ir: &Ir) -> Result {
    // Most branches have one or two successors, which are not worth a `Vec`.
    let all = if branch.successors(ir).len() > 2 { branch.all_successor_operands(ir) } else { Vec::new() };
    for (index, &successor) in branch.successors(ir).iter().enumerate() {
        let values = all.get(index).copied().unwrap_or_else(|| branch.successor_operands(ir, index));
        let produced = branch.produced_arguments(ir, index);
        let passed = values.len() + produced;
        let arguments = successor.arguments(ir);
        ensure!(
            passed == arguments.len(),
            "passes {passed} values to successor #{index}, which takes {}",
            arguments.len()
        );
        for (position, (value, argument)) in values.iter().zip(&arguments[produced..]).enumerate() {
            let from = value.ty(ir);
            let to = argument.ty(ir);
            ensure!(
                branch.can_pass(ir, from, to),
                "passes {from} to argument #{} of successor #{index}, which has type {to}",
                produced + position
            );
        }
    }
    Ok(())
}
