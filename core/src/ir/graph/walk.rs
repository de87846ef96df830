//! Walks over nested ops. They follow parent links, so they need no stack.

use super::{Block, Ir, Op, Region};

impl Op {
    /// This op and all within it, each before those that it holds. Collect them to change the IR on the way.
    #[inline]
    pub fn walk(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(Some(self), move |&op| op.first_child(ir).or_else(|| op.next_outside(ir, self)))
    }

    /// This op and all within it, each after those that it holds.
    pub fn walk_post_order(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        let innermost = move |op: Op| std::iter::successors(Some(op), |op| op.first_child(ir)).last();
        std::iter::successors(innermost(self), move |&op| {
            if op == self { None } else { op.next_sibling(ir).map_or_else(|| op.parent(ir), innermost) }
        })
    }

    /// Like [`Op::walk`], but enters only the ops for which `enter` holds.
    pub fn walk_if(self, ir: &Ir, mut enter: impl FnMut(Op) -> bool) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(self), move |&op| {
            op.first_child(ir).filter(|_| enter(op)).or_else(|| op.next_outside(ir, self))
        })
    }

    /// The blocks of all its regions.
    #[inline]
    pub(crate) fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        let mut regions = self.regions(ir).iter();
        let mut last: Option<Block> = None;
        std::iter::from_fn(move || {
            last =
                last.and_then(|block| block.next(ir)).or_else(|| regions.find_map(|region| region.entry(ir)));
            last
        })
    }

    /// The regions within it that have several blocks, inner ones first.
    pub(crate) fn branching_regions(self, ir: &Ir) -> impl Iterator<Item = Region> {
        let regions = self.walk_post_order(ir).flat_map(|op| op.regions(ir).iter().copied());
        regions.filter(|region| region.entry(ir) != region.last_block(ir))
    }

    /// The ops that lie directly in its regions.
    #[inline]
    pub(crate) fn children(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        std::iter::successors(self.first_child(ir), |op| op.next_sibling(ir))
    }

    #[inline]
    fn first_child(self, ir: &Ir) -> Option<Op> {
        first_op_of(self.regions(ir), ir)
    }

    /// The next op with the same parent.
    #[inline]
    fn next_sibling(self, ir: &Ir) -> Option<Op> {
        self.next(ir).or_else(|| {
            let block = self.block(ir)?;
            let mut later = std::iter::successors(block.next(ir), |block| block.next(ir));
            later.find_map(|block| block.first_op(ir)).or_else(|| {
                let region = block.region(ir)?;
                first_op_of(&region.parent(ir)?.regions(ir)[region.position(ir) + 1..], ir)
            })
        })
    }

    /// The next op of `root` that does not lie within this one.
    #[inline]
    fn next_outside(mut self, ir: &Ir, root: Op) -> Option<Op> {
        while self != root {
            if let Some(next) = self.next_sibling(ir) {
                return Some(next);
            }
            self = self.parent(ir)?;
        }
        None
    }
}

#[inline]
fn first_op_of(regions: &[Region], ir: &Ir) -> Option<Op> {
    regions.iter().find_map(|region| region.blocks(ir).find_map(|block| block.first_op(ir)))
}

impl Block {
    /// All ops within it, each before those that it holds.
    pub fn walk(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.ops(ir).flat_map(|op| op.walk(ir))
    }
}

impl Region {
    /// All ops within it, each before those that it holds.
    pub fn walk(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.ops(ir).flat_map(|op| op.walk(ir))
    }
}
