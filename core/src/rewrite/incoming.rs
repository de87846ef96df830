//! The operands that branches pass to each block argument, for the blocks whose arguments can be dropped.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::interfaces::Branch;
use crate::ir::{Block, Definition, Ir, Op, Region, Result, SideSet, Use, Value};

#[derive(Default)]
pub(super) struct Incoming {
    /// For each edge into a block, the operand that goes to its first argument.
    edges: FxHashMap<Block, Vec<Use>>,
}

impl Incoming {
    pub(super) fn add(&mut self, region: Region, ir: &Ir) {
        let mut fixed = Vec::new();
        for op in region.blocks(ir).filter_map(|block| block.last_op(ir)) {
            if op.successors(ir).iter().all(|successor| successor.arguments(ir).is_empty()) {
                continue;
            }
            let Some(ranges) = passed_positions(op, ir) else {
                fixed.extend(op.successors(ir));
                continue;
            };
            for (&successor, range) in op.successors(ir).iter().zip(ranges) {
                // The branch may make up some arguments itself.
                if range.len() < successor.arguments(ir).len() {
                    fixed.push(successor);
                }
                self.edges.entry(successor).or_default().push(Use { op, index: range.start });
            }
        }
        for block in fixed {
            self.edges.remove(&block);
        }
    }

    /// The operands that go to the first argument of `block`; none if its arguments must stay.
    pub(super) fn edges(&self, block: Block) -> &[Use] {
        self.edges.get(&block).map_or(&[], Vec::as_slice)
    }

    /// The operands that go to `argument`; none if it must stay.
    pub(super) fn passed_to(&self, argument: Value, ir: &Ir) -> impl Iterator<Item = Use> {
        let (edges, position) = match argument.definition(ir) {
            Definition::Argument(block, position) => (self.edges(block), position),
            _ => (&[][..], 0),
        };
        edges.iter().map(move |first| Use { index: first.index + position, ..*first })
    }

    /// Erases `arguments` with the operands that go to them, and `ops`. Nothing else may use any of them.
    pub(super) fn erase(self, arguments: &[Value], ops: &[Op], ir: &mut Ir) -> Result {
        let mut branches = Vec::new();
        // By branch, how many operands are to stand for each.
        let mut counts = FxHashMap::default();
        for Use { op, index } in arguments.iter().flat_map(|&argument| self.passed_to(argument, ir)) {
            counts.entry(op).or_insert_with(|| {
                branches.push(op);
                vec![1; op.operands(ir).len()]
            })[index] = 0;
        }
        for branch in branches {
            let counts = &counts[&branch];
            let kept = branch.operands(ir).iter().zip(counts).filter(|&(_, &count)| count == 1);
            let kept: Vec<Value> = kept.map(|(&value, _)| value).collect();
            branch.expand_operands(ir, counts, &kept)?;
        }
        ir.erase_together(ops, &[])?;
        let mut going = SideSet::default();
        let mut blocks = Vec::new();
        for &argument in arguments {
            going.insert(argument);
            blocks.extend(argument.block(ir));
        }
        blocks.dedup();
        for block in blocks {
            for (old, _) in block.expand_arguments(ir, |argument| going.contains(argument).then(Vec::new)) {
                old.erase_stand_in(ir);
            }
        }
        Ok(())
    }
}

/// Where the operands for each successor of `op` lie, if each list can shrink on its own.
fn passed_positions(op: Op, ir: &Ir) -> Option<Vec<Range<usize>>> {
    let lists = op.interface::<dyn Branch>(ir)?.all_successor_operands(ir);
    let ranges: Vec<_> =
        lists.into_iter().map(|list| op.operand_positions(ir, list)).collect::<Option<_>>()?;
    let mut sorted: Vec<&Range<usize>> = ranges.iter().filter(|range| !range.is_empty()).collect();
    sorted.sort_by_key(|range| range.start);
    let are_apart = sorted.windows(2).all(|pair| pair[0].end <= pair[1].start);
    let are_lists =
        sorted.iter().all(|it| op.is_operand_in_list(ir, it.start) && op.is_operand_in_list(ir, it.end - 1));
    (are_apart && are_lists).then_some(ranges)
}
