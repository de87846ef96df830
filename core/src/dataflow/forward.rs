//! From definitions to uses, along the paths that can be taken, after Wegman and Zadeck, "Constant Propagation with
//! Conditional Branches" (1991).
//!
//! At first no block is reached. An op is looked at once its block is, and all its operands have facts; and again when
//! one of those rises. A branch reaches only the blocks that the constants among its operands allow.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::flows::Flows;
use super::network::Point;
use super::{Lattice, Solution};
use crate::analysis::Worklist;
use crate::interfaces::{Branch, Function, RegionBranch, RegionPoint, RegionTerminator};
use crate::ir::{Attribute, Block, Dyn, Ir, Op, Use, Value};
use crate::traits::IsolatedFromAbove;

/// An analysis that learns about results from operands.
pub trait Forward {
    /// What it knows of a value.
    type Fact: Lattice;

    /// The fact of a value that may come from anywhere: an argument of a public function, an induction variable, a
    /// result of an op whose regions can't be followed.
    fn unknown(&self, value: Value, ir: &Ir) -> Self::Fact;

    /// The facts of the results of `op`, which has no regions and is no call that is followed. Those that are left out
    /// are [unknown](Forward::unknown).
    fn transfer(&self, op: Op, operands: &[Self::Fact], ir: &Ir) -> Vec<Self::Fact>;

    /// The constant that a value with `fact` is, by which branches may be decided.
    fn constant(&self, _fact: &Self::Fact) -> Option<Attribute> {
        None
    }

    /// The facts of all values within `root`.
    fn solve(&self, root: Op, ir: &Ir) -> Solution<Self::Fact>
    where
        Self: Sized,
    {
        let mut solver = Solver {
            analysis: self,
            ir,
            flows: Flows::new(root, ir),
            facts: Solution::new(),
            worklist: Worklist::default(),
            modelled: FxHashMap::default(),
            taken_branches: FxHashSet::default(),
            taken_edges: FxHashSet::default(),
            graph_results: VecDeque::new(),
        };
        solver.enter_blindly(root);
        if !root.has::<IsolatedFromAbove>(ir) {
            solver.give_up_on_outside(root);
        }
        solver.settle();
        solver.facts
    }
}

struct Solver<'a, A: Forward> {
    analysis: &'a A,
    ir: &'a Ir,
    flows: Flows,
    facts: Solution<A::Fact>,
    worklist: Worklist,
    /// The ops with regions that were reached, each with its edges if those tell all.
    modelled: FxHashMap<Op, Option<Dyn<dyn RegionBranch>>>,
    /// What has been linked: successors, and the edges of region branches, calls and returns.
    taken_branches: FxHashSet<Use>,
    taken_edges: FxHashSet<(Op, RegionPoint)>,
    /// The results of reached ops in graph regions. These may wait for each other in a cycle, and never get a fact.
    graph_results: VecDeque<Value>,
}

impl<A: Forward> Solver<'_, A> {
    fn give_up_on_outside(&mut self, root: Op) {
        let ir = self.ir;
        for &value in root.walk(ir).flat_map(|op| op.operands(ir)) {
            if !root.regions(ir).iter().any(|region| region.defines(ir, value)) {
                self.give_up(&[value]);
            }
        }
    }

    fn settle(&mut self) {
        let ir = self.ir;
        loop {
            for user in self.facts.risen.drain(..).flat_map(|value| value.users(ir)) {
                if user.block(ir).is_some_and(|block| self.facts.reached.contains(block)) {
                    self.worklist.revisit(user, ir);
                }
            }
            if let Some(op) = self.worklist.pop() {
                self.visit(op);
                continue;
            }
            let Some(result) = self.graph_results.pop_front() else { return };
            if self.facts.get(result).is_none() {
                self.give_up(&[result]);
            }
        }
    }

    fn constant(&self, value: Value) -> Option<Attribute> {
        self.analysis.constant(self.facts.get(value)?)
    }

    fn give_up(&mut self, values: &[Value]) {
        for &value in values {
            self.facts.learn(value, self.analysis.unknown(value, self.ir));
        }
    }

    fn forward(&mut self, values: &[Value], receivers: &[Value]) {
        for (&value, &receiver) in values.iter().zip(receivers) {
            if value.ty(self.ir) == receiver.ty(self.ir) {
                self.facts.link(Point::Value(value), Point::Value(receiver));
            } else {
                self.give_up(&[receiver]);
            }
        }
    }

    fn reach(&mut self, block: Block) {
        let ir = self.ir;
        if self.facts.reached.insert(block) {
            self.worklist.seed(block.ops(ir));
            if block.region(ir).is_some_and(|region| region.is_graph(ir)) {
                self.graph_results.extend(block.ops(ir).flat_map(|op| op.results(ir)));
            }
        }
    }

    /// Takes each region of `op` to run, with any arguments.
    fn enter_blindly(&mut self, op: Op) {
        let ir = self.ir;
        for entry in op.regions(ir).iter().filter_map(|region| region.entry(ir)) {
            self.give_up(entry.arguments(ir));
            self.reach(entry);
        }
    }

    fn visit(&mut self, op: Op) {
        let ir = self.ir;
        let operands = op.operands(ir).iter().map(|&operand| self.facts.get(operand).cloned());
        // It is visited again when the operand gets a fact.
        let Some(operands) = operands.collect::<Option<SmallVec<[_; 4]>>>() else { return };
        if !op.regions(ir).is_empty() {
            self.visit_regions(op);
        } else if let Some((callee, arguments)) = self.flows.call(op, ir) {
            self.visit_call(op, callee, arguments);
        } else if !op.results(ir).is_empty() {
            let mut facts = self.analysis.transfer(op, &operands, ir).into_iter();
            for &result in op.results(ir) {
                self.facts.learn(result, facts.next().unwrap_or_else(|| self.analysis.unknown(result, ir)));
            }
        }
        if op.next(ir).is_none() {
            self.visit_successors(op);
            self.leave_region(op);
        }
    }

    fn visit_call(&mut self, call: Op, callee: Dyn<dyn Function>, arguments: &[Value]) {
        let ir = self.ir;
        let body = callee.regions(ir)[0];
        let Some(entry) = body.entry(ir).filter(|_| self.taken_edges.insert((call, body.into()))) else {
            return;
        };
        for (index, (&argument, &parameter)) in arguments.iter().zip(entry.arguments(ir)).enumerate() {
            if callee.copies_argument(ir, index) {
                self.give_up(&[parameter]);
            } else {
                self.forward(&[argument], &[parameter]);
            }
        }
        for (index, &result) in call.results(ir).iter().enumerate() {
            self.facts.link(Point::Output(*callee, index), Point::Value(result));
        }
        self.reach(entry);
    }

    fn leave_region(&mut self, last: Op) {
        let ir = self.ir;
        if let Some(function) = self.flows.returns_from(last, ir) {
            if self.taken_edges.insert((last, RegionPoint::Parent)) {
                for (index, &value) in last.operands(ir).iter().enumerate() {
                    self.facts.link(Point::Value(value), Point::Output(function, index));
                }
            }
        } else if last.has::<dyn RegionTerminator>(ir)
            && let Some(&Some(parent)) = last.parent(ir).and_then(|parent| self.modelled.get(&parent))
        {
            self.follow_edges(parent, last);
        }
    }

    fn visit_successors(&mut self, op: Op) {
        let ir = self.ir;
        let Some(branch) = op.interface::<dyn Branch>(ir) else {
            for &successor in op.successors(ir) {
                self.give_up(successor.arguments(ir));
                self.reach(successor);
            }
            return;
        };
        let constants: SmallVec<[_; 4]> = op.operands(ir).iter().map(|&value| self.constant(value)).collect();
        let taken = branch.taken_successor(ir, &constants);
        for (index, values) in branch.all_successor_operands(ir).into_iter().enumerate() {
            if taken.is_some_and(|taken| taken != index) || !self.taken_branches.insert(Use { op, index }) {
                continue;
            }
            let successor = op.successors(ir)[index];
            let (produced, receivers) =
                successor.arguments(ir).split_at(branch.produced_arguments(ir, index));
            self.give_up(produced);
            self.forward(values, receivers);
            self.reach(successor);
        }
    }

    fn visit_regions(&mut self, op: Op) {
        let ir = self.ir;
        if !self.modelled.contains_key(&op) {
            let branch = self.flows.region_branch(op, ir);
            self.modelled.insert(op, branch);
            match branch {
                Some(branch) => self.give_up_on_unfed(branch),
                None => self.give_up(op.results(ir)),
            }
            // A call may have regions too, and the function that it calls must be reached.
            if let Some((callee, arguments)) = self.flows.call(op, ir) {
                self.visit_call(op, callee, arguments);
            }
            if branch.is_none() && !self.flows.follows(op) {
                self.enter_blindly(op);
            }
        }
        let Some(branch) = self.modelled[&op] else { return };
        self.follow_edges(branch, op);
        // Where they lead can depend on this op's operands.
        let blocks = op.blocks(ir).filter(|&block| self.facts.reached.contains(block));
        for terminator in blocks.filter_map(|block| block.last_op(ir)) {
            self.worklist.revisit(terminator, ir);
        }
    }

    /// Results and arguments that no edge feeds, such as an induction variable, may be anything.
    fn give_up_on_unfed(&mut self, branch: Dyn<dyn RegionBranch>) {
        let ir = self.ir;
        let regions = branch.regions(ir).iter().map(|&region| (region.into(), region.arguments(ir)));
        for (point, values) in regions.chain([(RegionPoint::Parent, branch.results(ir))]) {
            let fed: FxHashSet<&Value> = branch.receivers(ir, point).iter().collect();
            for &value in values.iter().filter(|value| !fed.contains(value)) {
                self.give_up(&[value]);
            }
        }
    }

    fn follow_edges(&mut self, branch: Dyn<dyn RegionBranch>, source: Op) {
        let ir = self.ir;
        for edge in branch.edges_from(ir, source, |value| self.constant(value)) {
            // An op that is both a region branch and a terminator has edges to two parents.
            let is_own_exit = source == *branch && edge.to == RegionPoint::Parent;
            if !is_own_exit && !self.taken_edges.insert((source, edge.to)) {
                continue;
            }
            self.forward(edge.values, edge.receivers);
            if let RegionPoint::Region(region) = edge.to
                && let Some(entry) = region.entry(ir)
            {
                self.reach(entry);
            }
        }
    }
}
