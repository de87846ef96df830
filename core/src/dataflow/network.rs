//! The facts, and the links along which one is passed on unchanged.
//!
//! Once an edge is linked, a fact that rises flows along it without another visit to the branch, which may have very
//! many operands. The results of a function are points of their own, so that its returns and its calls need a link each,
//! and not one for each pair.

use std::fmt::{self, Debug};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lattice;
use crate::ir::{Block, Op, SideSet, SideTable, Value};

/// What can have a fact.
#[derive(Clone, Copy)]
pub(super) enum Point {
    Value(Value),
    /// What a function returns at this position.
    Output(Op, usize),
}

struct Node<F> {
    value: Option<Value>,
    fact: Option<F>,
    receivers: SmallVec<[u32; 2]>,
}

/// What a solver has found.
pub struct Solution<F> {
    nodes: Vec<Node<F>>,
    by_value: SideTable<Value, u32>,
    by_output: FxHashMap<(Op, usize), u32>,
    pub(super) reached: SideSet<Block>,
    /// The values whose facts have risen since the solver last looked.
    pub(super) risen: Vec<Value>,
}

impl<F> Solution<F> {
    /// The fact of `value`. There is none if nothing gave it one, as in a block that is never reached.
    pub fn get(&self, value: Value) -> Option<&F> {
        self.nodes[self.by_value.get(value)? as usize].fact.as_ref()
    }

    /// Whether control may come to `block`. A backward analysis takes it to come to all.
    pub fn is_reached(&self, block: Block) -> bool {
        self.reached.contains(block)
    }
}

impl<F: Debug> Debug for Solution<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.nodes.iter().filter_map(|node| node.value.zip(node.fact.as_ref())))
            .finish()
    }
}

impl<F: Lattice> Solution<F> {
    pub(super) fn new() -> Self {
        Solution {
            nodes: Vec::new(),
            by_value: SideTable::default(),
            by_output: FxHashMap::default(),
            reached: SideSet::default(),
            risen: Vec::new(),
        }
    }

    pub(super) fn learn(&mut self, value: Value, fact: F) {
        let node = self.node(Point::Value(value));
        self.raise(node, fact);
    }

    /// Gives `to` the fact of `from`, now and whenever that rises.
    pub(super) fn link(&mut self, from: Point, to: Point) {
        let from = self.node(from) as usize;
        let to = self.node(to);
        self.nodes[from].receivers.push(to);
        if let Some(fact) = self.nodes[from].fact.clone() {
            self.raise(to, fact);
        }
    }

    fn raise(&mut self, node: u32, fact: F) {
        let mut pending: SmallVec<[_; 2]> = smallvec::smallvec![(node, fact)];
        while let Some((node, fact)) = pending.pop() {
            let node = &mut self.nodes[node as usize];
            let joined = node.fact.as_ref().map(|old| old.join(&fact)).unwrap_or(fact);
            if node.fact.as_ref() != Some(&joined) {
                pending.extend(node.receivers.iter().map(|&receiver| (receiver, joined.clone())));
                node.fact = Some(joined);
                self.risen.extend(node.value);
            }
        }
    }

    fn node(&mut self, point: Point) -> u32 {
        let fresh = self.nodes.len() as u32;
        let (node, value) = match point {
            Point::Value(value) => (*self.by_value.entry(value).get_or_insert(fresh), Some(value)),
            Point::Output(function, index) => {
                (*self.by_output.entry((function, index)).or_insert(fresh), None)
            }
        };
        if node == fresh {
            self.nodes.push(Node { value, fact: None, receivers: SmallVec::new() });
        }
        node
    }
}
