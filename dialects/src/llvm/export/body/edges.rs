//! Turns the arguments of blocks into phis.
//!
//! A phi has one value for each block that leads to it. So where a terminator names one block twice with different
//! values, the later edge goes through a block of its own: a detour.

use odessa::interfaces::Branch;
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::{Body, templates};
use crate::llvm::export::text::push_number;

const LABEL_PREFIX: &str = "b";

pub(in crate::llvm::export) fn block_label(position: usize) -> String {
    format!("{LABEL_PREFIX}{position}")
}

#[derive(Default)]
pub(super) struct Edges {
    positions: FxHashMap<Block, usize>,
    /// For each block that has arguments, the edges to it.
    incoming: FxHashMap<Block, Vec<Edge>>,
    /// By their source and the position among its successors, the edges that have a detour.
    detours: FxHashMap<(Block, usize), Edge>,
}

#[derive(Clone, Copy)]
struct Edge {
    source: Block,
    /// Which successor of the source it is.
    index: usize,
    has_detour: bool,
}

impl Edges {
    pub fn new(region: Region, ir: &Ir) -> Edges {
        let mut edges = Edges { positions: region.blocks(ir).zip(0..).collect(), ..Edges::default() };
        for source in region.blocks(ir) {
            // An address can't tell two edges apart, so there the first counts.
            let allows_detours = source.last_op(ir).is_some_and(|op| op.name(ir) != "llvm.indirectbr");
            let mut first_to = FxHashMap::default();
            for (index, &target) in source.successors(ir).iter().enumerate() {
                if target.arguments(ir).is_empty() {
                    continue;
                }
                let first = *first_to.entry(target).or_insert(index);
                let differs = passed(source, first, ir) != passed(source, index, ir);
                let edge = match (differs, allows_detours) {
                    (true, false) => Edge { source, index: first, has_detour: false },
                    _ => Edge { source, index, has_detour: differs },
                };
                edges.incoming.entry(target).or_default().push(edge);
                edges.detours.extend(edge.has_detour.then_some(((source, index), edge)));
            }
        }
        edges
    }

    fn label(&self, block: Block) -> String {
        block_label(self.positions[&block])
    }

    /// The block that the edge's target sees it come from.
    fn origin(&self, edge: Edge) -> String {
        let source = self.label(edge.source);
        if edge.has_detour { format!("{source}.{}", edge.index) } else { source }
    }
}

fn passed(source: Block, index: usize, ir: &Ir) -> &[Value] {
    let branch = source.last_op(ir).and_then(|op| op.interface::<dyn Branch>(ir));
    branch.map_or(&[], |branch| branch.successor_operands(ir, index))
}

impl Body<'_, '_> {
    /// Where `terminator` goes for each of its successors.
    pub(super) fn destinations(&self, terminator: Op) -> Vec<String> {
        let mut all = vec![String::new(); terminator.successors(self.ir).len()];
        for (index, text) in all.iter_mut().enumerate() {
            match self.model {
                Some(model) => *text = templates::mark(model.operands(self.ir).len() + index),
                None => self.write_destination(terminator, index, text),
            }
        }
        all
    }

    /// Writes where `terminator` goes for its successor at `index`, as `label %b1`.
    pub(super) fn write_destination(&self, terminator: Op, index: usize, out: &mut String) {
        out.push_str("label %");
        match terminator.block(self.ir).and_then(|source| self.edges.detours.get(&(source, index))) {
            Some(&edge) => out.push_str(&self.edges.origin(edge)),
            None => {
                push_number(out, LABEL_PREFIX, self.edges.positions[&terminator.successors(self.ir)[index]])
            }
        }
    }

    /// Writes the label and the phis.
    pub(super) fn start_block(&mut self, block: Block, out: &mut String) -> Result {
        let ir = self.ir;
        push_number(out, LABEL_PREFIX, self.edges.positions[&block]);
        out.push_str(":\n");
        let Some(edges) = self.edges.incoming.get(&block) else { return Ok(()) };
        let sources: Vec<_> = edges
            .iter()
            .map(|&edge| (self.edges.origin(edge), passed(edge.source, edge.index, ir)))
            .collect();
        for (position, &argument) in block.arguments(ir).iter().enumerate() {
            let mut entries = Vec::new();
            for (origin, values) in &sources {
                // A terminator that passes too few is not of this dialect, and is reported in its turn.
                if let Some(&value) = values.get(position) {
                    entries.push(format!("[ {}, %{origin} ]", self.value(value)?));
                }
            }
            *out += &format!(
                "  {} = phi {} {}\n",
                self.value(argument)?,
                self.type_of(argument)?,
                entries.join(", ")
            );
        }
        Ok(())
    }

    /// Writes the detours that start at `block`.
    pub(super) fn end_block(&self, block: Block, out: &mut String) {
        for (index, &target) in block.successors(self.ir).iter().enumerate() {
            if let Some(&edge) = self.edges.detours.get(&(block, index)) {
                *out += &format!("{}:\n  br label %{}\n", self.edges.origin(edge), self.edges.label(target));
            }
        }
    }
}
