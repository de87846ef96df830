//! Erasing what only dead things use: block arguments, and cycles of them and of ops.
//!
//! It marks and sweeps. Within a live op, what can't be removed is live. A live op needs its operands, except that a
//! branch needs one that it passes only if the argument that receives it is needed.

use rustc_hash::FxHashSet;

use super::incoming::Incoming;
use crate::ir::{Ir, Op, Result, SideSet, Use, Value};

/// Says whether there was any.
pub(super) fn erase_dead_code(root: Op, ir: &mut Ir) -> Result<bool> {
    if !may_have_any(root, ir) {
        return Ok(false);
    }
    let mut marker = Marker::default();
    marker.enter(root, ir);
    marker.settle(ir);
    let Marker { incoming, mut ops, mut arguments, unmarked_ops, needed, .. } = marker;
    ops.retain(|&op| unmarked_ops.contains(op));
    arguments.retain(|&argument| !needed.contains(argument));
    incoming.erase(&arguments, &ops, ir)?;
    Ok(!ops.is_empty() || !arguments.is_empty())
}

/// Without arguments that branches feed, and without graphs, there is no cycle, and the driver finds all dead ops.
fn may_have_any(root: Op, ir: &Ir) -> bool {
    root.walk(ir).flat_map(|op| op.regions(ir)).any(|region| {
        region.blocks(ir).skip(1).any(|block| !block.arguments(ir).is_empty())
            || region.is_graph(ir) && region.ops(ir).any(|op| !op.results(ir).is_empty())
    })
}

#[derive(Default)]
struct Marker {
    incoming: Incoming,
    /// The operands that go to an argument that could be dropped.
    passed: FxHashSet<Use>,
    /// All within live ops that could go.
    ops: Vec<Op>,
    arguments: Vec<Value>,
    unmarked_ops: SideSet<Op>,
    needed: SideSet<Value>,
    pending_ops: Vec<Op>,
    pending_values: Vec<Value>,
}

impl Marker {
    fn enter(&mut self, live: Op, ir: &Ir) {
        for &region in live.regions(ir) {
            self.incoming.add(region, ir);
        }
        for block in live.blocks(ir) {
            for first in self.incoming.edges(block) {
                let positions = first.index..first.index + block.arguments(ir).len();
                self.passed.extend(positions.map(|index| Use { op: first.op, index }));
            }
            if !self.incoming.edges(block).is_empty() {
                self.arguments.extend(block.arguments(ir));
            }
            for op in block.ops(ir) {
                if op.is_removable(ir) {
                    self.ops.push(op);
                    self.unmarked_ops.insert(op);
                } else {
                    self.pending_ops.push(op);
                }
            }
        }
    }

    fn settle(&mut self, ir: &Ir) {
        while let Some(op) = self.pending_ops.pop() {
            self.enter(op, ir);
            let is_branch = !op.successors(ir).is_empty();
            for (index, &value) in op.operands(ir).iter().enumerate() {
                if !is_branch || !self.passed.contains(&Use { op, index }) {
                    self.pending_values.push(value);
                }
            }
            while let Some(value) = self.pending_values.pop() {
                self.need(value, ir);
            }
        }
    }

    fn need(&mut self, value: Value, ir: &Ir) {
        match value.defining_op(ir) {
            Some(op) if self.unmarked_ops.entry(op).take().is_some() => self.pending_ops.push(op),
            None if self.needed.insert(value) => {
                let passed = self.incoming.passed_to(value, ir);
                self.pending_values.extend(passed.map(|operand| operand.op.operands(ir)[operand.index]));
            }
            _ => {}
        }
    }
}
