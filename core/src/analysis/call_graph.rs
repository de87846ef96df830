//! Which functions call which.
//!
//! It has the direct calls: those that name a function of a symbol table within the root.

use rustc_hash::FxHashMap;

use super::components::{Component, components};
use crate::interfaces::{Call, Callee, Function};
use crate::ir::{Analysis, Ir, Op};
use crate::symbols::SymbolIndex;

/// The [`Function`]s within an op, and the [`Call`]s that name them.
#[derive(Debug)]
pub struct CallGraph {
    nodes: FxHashMap<Op, Node>,
    callees: FxHashMap<Op, Op>,
    components: Vec<Component<Op>>,
}

#[derive(Debug, Default)]
struct Node {
    calls_in: Vec<Op>,
    calls_of: Vec<Op>,
    are_all_calls_known: bool,
    is_recursive: bool,
}

impl Analysis for CallGraph {
    fn compute(root: Op, ir: &Ir) -> CallGraph {
        CallGraph::new(root, &SymbolIndex::new(root, ir), ir)
    }
}

impl SymbolIndex {
    /// The function that `op` names, if it is a call.
    pub(crate) fn callee(&self, op: Op, ir: &Ir) -> Option<Op> {
        let Callee::Symbol(reference) = op.interface::<dyn Call>(ir)?.target(ir) else { return None };
        // There is none past an unregistered op, which may have symbols of its own.
        op.symbol_table(ir)?;
        self.resolve(op, reference.get(ir)?, ir).filter(|callee| callee.has::<dyn Function>(ir))
    }
}

impl CallGraph {
    pub(crate) fn new(root: Op, symbols: &SymbolIndex, ir: &Ir) -> CallGraph {
        let mut functions = Vec::new();
        let mut nodes = FxHashMap::<Op, Node>::default();
        let mut callees = FxHashMap::default();
        for op in root.walk(ir) {
            if op.has::<dyn Function>(ir) {
                functions.push(op);
            }
            let Some(callee) = symbols.callee(op, ir) else { continue };
            callees.insert(op, callee);
            nodes.entry(callee).or_default().calls_of.push(op);
            if let Some(caller) = op.ancestors(ir).find(|outer| outer.has::<dyn Function>(ir)) {
                nodes.entry(caller).or_default().calls_in.push(op);
            }
        }
        for &function in &functions {
            let node = nodes.entry(function).or_default();
            node.are_all_calls_known = symbols.knows_all_users(function, ir)
                && symbols.reference_count(function) == node.calls_of.len();
        }
        let components =
            components(functions, |function| nodes[&function].calls_in.iter().map(|call| callees[call]));
        for component in components.iter().filter(|component| component.is_cyclic) {
            for &function in &component.vertices {
                nodes.entry(function).or_default().is_recursive = true;
            }
        }
        CallGraph { nodes, callees, components }
    }

    /// The function that `call` names.
    pub fn callee(&self, call: Op) -> Option<Op> {
        self.callees.get(&call).copied()
    }

    /// The direct calls that `function` makes, in order.
    pub fn calls_in(&self, function: Op) -> &[Op] {
        self.nodes.get(&function).map_or(&[], |node| &node.calls_in)
    }

    /// The calls that name `function`, in order.
    pub fn calls_of(&self, function: Op) -> &[Op] {
        self.nodes.get(&function).map_or(&[], |node| &node.calls_of)
    }

    /// Whether those are all: nothing outside can name `function`, and nothing but a call refers to it.
    pub fn knows_all_calls_of(&self, function: Op) -> bool {
        self.nodes.get(&function).is_some_and(|node| node.are_all_calls_known)
    }

    /// Whether direct calls lead from `function` back to it.
    pub fn is_recursive(&self, function: Op) -> bool {
        self.nodes.get(&function).is_some_and(|node| node.is_recursive)
    }

    /// All functions, in groups of those that lead to each other. A group comes after all that it calls.
    pub fn bottom_up(&self) -> impl DoubleEndedIterator<Item = &[Op]> {
        self.components.iter().map(|component| &component.vertices[..])
    }
}
