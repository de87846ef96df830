//! Finding out whether a change has stayed within one op, from the log of a transaction.

use super::transaction::Edit;
use super::{Block, Ir, Op};

impl Ir {
    /// Runs `work`, and says whether it has left `root` in its place and all around it as it was.
    pub(crate) fn stays_within<T>(&mut self, root: Op, work: impl FnOnce(&mut Ir) -> T) -> (T, bool) {
        let first_new = self.op_count();
        let transaction = self.begin();
        let outcome = work(self);
        let ir = &*self;
        // What has been erased shows by the place that it was taken from.
        let is_inside = |op: Op| {
            op.is_erased(ir) || std::iter::once(op).chain(op.ancestors(ir)).any(|outer| outer == root)
        };
        let is_block_inside = |block: Block| block.is_erased(ir) || block.parent(ir).is_none_or(is_inside);
        let is_confined = |edit: &Edit| match *edit {
            Edit::OpMoved { op, block, .. } => {
                op != root && is_inside(op) && block.is_none_or(is_block_inside)
            }
            Edit::BlockMoved { block, region, .. } => {
                is_block_inside(block)
                    && region.and_then(|it| ir.regions[it.index()].parent).is_none_or(is_inside)
            }
            Edit::OperandReplaced { op, .. } | Edit::OpChanged(op) => is_inside(op),
            Edit::BlockChanged(block) => is_block_inside(block),
        };
        let has_stayed = ir.edits_of(&transaction).iter().all(is_confined)
            && (first_new..ir.op_count()).all(|index| is_inside(Op::at(index, ir.owner)));
        self.commit(transaction);
        (outcome, has_stayed)
    }
}
