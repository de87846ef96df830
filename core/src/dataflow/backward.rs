//! From uses to definitions.
//!
//! Every edge counts as taken, so all are linked at the start, each from its receiver to the operand that it passes.
//! The analysis is asked about the other operands, and again when a fact of their op's results rises.

use rustc_hash::FxHashSet;

use super::flows::Flows;
use super::network::Point;
use super::{Lattice, Solution};
use crate::analysis::Worklist;
use crate::interfaces::{Branch, Function};
use crate::ir::{Ir, Op, SideSet, Use, Value};

/// An analysis that learns about operands from what becomes of results.
pub trait Backward {
    /// What it knows of a value: the join of what holds for each of its uses.
    type Fact: Lattice;

    /// What holds for one use, given the facts of its op's `results`.
    ///
    /// It is not asked about an operand that is only passed along an edge. It is about any other: the condition of a
    /// branch, an argument of a call that is not followed, what a public function returns.
    fn transfer(&self, operand: Use, results: &[Option<Self::Fact>], ir: &Ir) -> Option<Self::Fact>;

    /// The facts that the uses within `root` give.
    fn solve(&self, root: Op, ir: &Ir) -> Solution<Self::Fact>
    where
        Self: Sized,
    {
        let flows = Flows::new(root, ir);
        let ops: Vec<Op> = root.walk(ir).collect();
        let mut links = Links { ir, facts: Solution::new(), passed: FxHashSet::default() };
        let mut inside = SideSet::default();
        for &op in &ops[1..] {
            inside.insert(op);
            links.add(op, &flows);
        }
        let Links { mut facts, passed, .. } = links;
        for block in ops.iter().flat_map(|op| op.blocks(ir)) {
            facts.reached.insert(block);
        }
        let mut worklist = Worklist::default();
        worklist.seed(ops[1..].iter().rev().copied());
        while let Some(op) = worklist.pop() {
            let results: Vec<_> = op.results(ir).iter().map(|&result| facts.get(result).cloned()).collect();
            for (index, &value) in op.operands(ir).iter().enumerate() {
                let operand = Use { op, index };
                if !passed.contains(&operand)
                    && let Some(fact) = self.transfer(operand, &results, ir)
                {
                    facts.learn(value, fact);
                }
            }
            let definers = facts.risen.drain(..).filter_map(|value| value.defining_op(ir));
            definers.filter(|&op| inside.contains(op)).for_each(|op| worklist.revisit(op, ir));
        }
        facts
    }
}

struct Links<'a, F> {
    ir: &'a Ir,
    facts: Solution<F>,
    /// The operands that are passed along an edge.
    passed: FxHashSet<Use>,
}

impl<F: Lattice> Links<'_, F> {
    fn add(&mut self, op: Op, flows: &Flows) {
        let ir = self.ir;
        if let Some(branch) = op.interface::<dyn Branch>(ir) {
            for (index, values) in branch.all_successor_operands(ir).into_iter().enumerate() {
                self.pass(
                    op,
                    values,
                    &op.successors(ir)[index].arguments(ir)[branch.produced_arguments(ir, index)..],
                );
            }
        }
        for edge in flows.region_branch(op, ir).map(|branch| branch.edges(ir)).unwrap_or_default() {
            self.pass(edge.source, edge.values, edge.receivers);
        }
        if let Some((callee, arguments)) = flows.call(op, ir) {
            for (index, parameter) in callee.regions(ir)[0].arguments(ir).chunks(1).enumerate() {
                if !callee.copies_argument(ir, index) {
                    self.pass(op, &arguments[index..=index], parameter);
                }
            }
            for (index, &result) in op.results(ir).iter().enumerate() {
                self.facts.link(Point::Value(result), Point::Output(*callee, index));
            }
        }
        if let Some(function) = flows.returns_from(op, ir) {
            for (index, &value) in op.operands(ir).iter().enumerate() {
                self.facts.link(Point::Output(function, index), Point::Value(value));
                self.passed.insert(Use { op, index });
            }
        }
    }

    /// `values` are a part of the operands of `op`.
    fn pass(&mut self, op: Op, values: &[Value], receivers: &[Value]) {
        let ir = self.ir;
        for (value, &receiver) in values.iter().zip(receivers) {
            if value.ty(ir) == receiver.ty(ir) {
                self.facts.link(Point::Value(receiver), Point::Value(*value));
                self.passed.extend(op.operands(ir).element_offset(value).map(|index| Use { op, index }));
            }
        }
    }
}
