//! Branches that can be given more values to pass.

use crate::interface;
use crate::interfaces::Branch;
use crate::ir::{Block, Ir, Op, Result, Value};

/// A [`Branch`] whose successors may gain arguments, as `--mem2reg` and the merging of equal blocks need.
#[interface(requires = [Branch])]
pub trait ExtensibleBranch {
    /// Makes it pass `lists`, of which there is one for each successor.
    fn set_successor_operands(&self, ir: &mut Ir, lists: Vec<Vec<Value>>) -> Result;
}

impl Block {
    /// Whether every branch to it can pass another value.
    pub(crate) fn can_gain_arguments(self, ir: &Ir) -> bool {
        self.uses(ir).all(|edge| edge.op.has::<dyn ExtensibleBranch>(ir))
    }
}

impl Op {
    /// Makes this branch also pass what `more` appends to the list for the successor at each position.
    pub(crate) fn extend_successor_operands(
        self,
        ir: &mut Ir,
        mut more: impl FnMut(usize, &mut Vec<Value>),
    ) -> Result {
        let extensible = self.interface::<dyn ExtensibleBranch>(ir);
        let Some((extensible, branch)) = extensible.zip(self.interface::<dyn Branch>(ir)) else {
            return Err(self.error(ir, "can't pass more values to its successors"));
        };
        let mut lists: Vec<_> = branch.all_successor_operands(ir).into_iter().map(<[_]>::to_vec).collect();
        for (index, list) in lists.iter_mut().enumerate() {
            more(index, list);
        }
        extensible.set_successor_operands(ir, lists)
    }
}
