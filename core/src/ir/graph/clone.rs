//! Deep copies.
//!
//! A use may come before its definition, in a graph region or in a later block. So all is copied first, still using
//! the originals, and a second pass points the operands and successors at the copies. Neither pass recurses.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, Ir, NewOp, Op, Region, Value};

/// Which values and blocks stand for which in a copy.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    values: FxHashMap<Value, Value>,
    blocks: FxHashMap<Block, Block>,
}

impl Mapping {
    /// Makes `new` stand for `old`.
    pub fn insert(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// What stands for `old`: itself, if nothing else does.
    pub fn value(&self, old: Value) -> Value {
        self.values.get(&old).copied().unwrap_or(old)
    }

    /// What stands for `old`: itself, if nothing else does.
    pub fn block(&self, old: Block) -> Block {
        self.blocks.get(&old).copied().unwrap_or(old)
    }

    pub(super) fn pair_values(&mut self, old: &[Value], new: &[Value]) {
        self.values.extend(old.iter().copied().zip(new.iter().copied()));
    }

    pub(super) fn pair_blocks(&mut self, ir: &Ir, old: Block, new: Block) {
        self.blocks.insert(old, new);
        self.pair_values(old.arguments(ir), new.arguments(ir));
    }
}

impl Op {
    /// A detached copy of it and all within it. Operands go through `mapping`, which learns what was copied.
    pub fn deep_clone(self, ir: &mut Ir, mapping: &mut Mapping) -> Op {
        let copy = self.copy_alone(ir, mapping);
        let regions = self.regions(ir).iter().copied().zip(copy.regions(ir).iter().copied()).collect();
        let mut copies = copy_regions(ir, regions, mapping);
        copies.push((self, copy));
        remap(ir, &copies, mapping);
        copy
    }

    /// A copy with empty regions, which uses what the original uses.
    fn copy_alone(self, ir: &mut Ir, mapping: &mut Mapping) -> Op {
        let regions: SmallVec<[_; 2]> = (0..self.regions(ir).len()).map(|_| Region::new(ir)).collect();
        let copy = {
            let operands = SmallVec::<[_; 4]>::from_slice(self.operands(ir));
            let results: SmallVec<[_; 2]> = self.result_types(ir).collect();
            let inherent = SmallVec::<[_; 4]>::from_slice(self.inherent_slots(ir));
            let discardable = self.discardable_attrs(ir).to_vec();
            let segments = self.segments(ir).to_vec();
            let successors = self.successors(ir).to_vec();
            ir.new_op(NewOp {
                name: self.kind(ir),
                location: self.location(ir),
                operands: &operands,
                results: &results,
                inherent: &inherent,
                discardable: &discardable,
                segments: &segments,
                regions: &regions,
                successors: &successors,
            })
        };
        mapping.pair_values(self.results(ir), copy.results(ir));
        for index in 0..self.results(ir).len() {
            self.results(ir)[index].hand_name_to(ir, copy.results(ir)[index]);
        }
        copy
    }
}

impl Region {
    /// Appends copies of its blocks to `other`. Operands go through `mapping`, which learns what was copied.
    pub fn clone_into(self, ir: &mut Ir, other: Region, mapping: &mut Mapping) {
        // `other` may lie within this region, which must not grow while it is copied.
        let staging = Region::new(ir);
        let copies = copy_regions(ir, vec![(self, staging)], mapping);
        remap(ir, &copies, mapping);
        staging.move_blocks_to(ir, other);
        staging.erase_if_empty(ir);
    }
}

/// Copies each first region into the second, and returns every op with its copy.
fn copy_regions(ir: &mut Ir, mut pending: Vec<(Region, Region)>, mapping: &mut Mapping) -> Vec<(Op, Op)> {
    let mut copies = Vec::new();
    while let Some((from, to)) = pending.pop() {
        for old in from.blocks(ir).collect::<Vec<_>>() {
            let new = Block::new(ir);
            new.move_to_end(ir, to);
            for argument in old.arguments(ir).to_vec() {
                new.add_argument(ir, argument.ty(ir), argument.location(ir));
            }
            mapping.pair_blocks(ir, old, new);
            old.hand_names_to(ir, new);
            for op in old.ops(ir).collect::<Vec<_>>() {
                let copy = op.copy_alone(ir, mapping);
                copy.append_to(ir, new);
                pending.extend(op.regions(ir).iter().copied().zip(copy.regions(ir).iter().copied()));
                copies.push((op, copy));
            }
        }
    }
    copies
}

fn remap(ir: &mut Ir, copies: &[(Op, Op)], mapping: &Mapping) {
    for &(original, copy) in copies {
        for index in 0..original.operands(ir).len() {
            copy.set_operand(ir, index, mapping.value(original.operands(ir)[index]));
        }
        for index in 0..original.successors(ir).len() {
            copy.set_successor(ir, index, mapping.block(original.successors(ir)[index]));
        }
    }
}
