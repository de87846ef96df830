//! Regions.

use super::storage::RegionData;
use super::{Block, Ir, Op, Value};
use crate::ir::handle::handle;
use crate::ir::{Location, Type};

handle! {
    /// A list of blocks inside an op. As the type of an op's field, it declares one.
    Region
}

impl Region {
    /// An empty region that belongs to no op yet.
    pub fn new(ir: &mut Ir) -> Region {
        ir.regions.push(RegionData::default());
        Region::at(ir.regions.len() - 1, ir.owner)
    }

    /// The op that holds it.
    #[inline]
    pub fn parent(self, ir: &Ir) -> Option<Op> {
        ir.region_data(self).parent
    }

    /// Its position among its op's regions.
    #[inline]
    pub fn position(self, ir: &Ir) -> usize {
        ir.region_data(self).position as usize
    }

    /// Its first block.
    #[inline]
    #[doc(alias = "entry_block")]
    pub fn entry(self, ir: &Ir) -> Option<Block> {
        ir.region_data(self).first
    }

    /// Its last block.
    #[inline]
    pub fn last_block(self, ir: &Ir) -> Option<Block> {
        ir.region_data(self).last
    }

    /// Its block, if it has exactly one.
    #[inline]
    pub fn only_block(self, ir: &Ir) -> Option<Block> {
        self.entry(ir).filter(|&entry| Some(entry) == self.last_block(ir))
    }

    /// Whether it has no block.
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.entry(ir).is_none()
    }

    /// Its blocks, in order.
    #[inline]
    pub fn blocks(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone {
        std::iter::successors(self.entry(ir), |block| block.next(ir))
    }

    /// The ops of its blocks, without those nested in them.
    #[inline]
    pub fn ops(self, ir: &Ir) -> impl Iterator<Item = Op> + Clone {
        self.blocks(ir).flat_map(|block| block.ops(ir))
    }

    /// The arguments of its first block; none if it is empty.
    pub fn arguments(self, ir: &Ir) -> &[Value] {
        self.entry(ir).map_or(&[], |entry| entry.arguments(ir))
    }

    /// The last op of its last block.
    pub fn terminator(self, ir: &Ir) -> Option<Op> {
        self.last_block(ir)?.last_op(ir)
    }

    /// Whether `other` is this region or lies within it.
    pub fn contains(self, ir: &Ir, other: Region) -> bool {
        let holds = |op: Op| op.outwards(ir, self.walk(ir)).any(|op| op.parent_region(ir) == Some(self));
        other == self || other.parent(ir).is_some_and(holds)
    }

    /// Whether `value` is defined within it, at any depth.
    pub fn defines(self, ir: &Ir, value: Value) -> bool {
        value.region(ir).is_some_and(|region| self.contains(ir, region))
    }

    /// Whether a value in it may be used before its definition: its op says so, or is unregistered and has
    /// no more than one block here.
    pub fn is_graph(self, ir: &Ir) -> bool {
        let Some(op) = self.parent(ir) else { return false };
        match op.def(ir) {
            Some(def) => {
                def.regions.get(self.position(ir)).or(def.regions.last()).is_some_and(|field| field.graph)
            }
            None => self.entry(ir) == self.last_block(ir),
        }
    }

    /// Appends a block with arguments of `types`, located at the caller.
    #[track_caller]
    pub fn add_block(self, ir: &mut Ir, types: impl IntoIterator<Item = Type>) -> Block {
        let block = Block::new(ir);
        let location = Location::caller(ir);
        for ty in types {
            block.add_argument(ir, ty, location);
        }
        block.move_to_end(ir, self);
        block
    }
}
