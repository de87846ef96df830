//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! It is optimistic: at first no block is reached and no value has a [`Fact`]. An op is evaluated once all its operands
//! have one, and a branch reaches only the blocks that its constants allow. A value goes from no fact to a constant to
//! varying and never back, so its users are visited at most twice for it. The IR changes only once all has settled.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Pass;
use crate::interfaces::{Branch, FoldResult, RegionBranch, RegionPoint, RegionTerminator};
use crate::ir::{Attribute, Block, DialectDef, Dyn, Ir, Op, Result, SideSet, SideTable, Value};
use crate::pass;
use crate::rewrite::{ConstantPool, Worklist, fold_with_traits};
use crate::traits::{ConstantLike, ExitsEarly, IsolatedFromAbove};

/// Replaces values that are the same constant on every path that can be taken, across branches and loops.
#[pass(name = "sccp")]
#[non_exhaustive]
pub struct Sccp;

impl Pass for Sccp {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        let mut solver = Solver::default();
        solver.find_early_exits(root, ir);
        solver.enter_blindly(root, ir);
        if !root.has::<IsolatedFromAbove>(ir) {
            solver.give_up_on_outside(root, ir);
        }
        solver.solve(ir);
        solver.rewrite(root, ir)
    }
}

/// What is known of a value that some path has reached.
#[derive(Clone, Copy)]
enum Fact {
    /// With the dialect that can materialise it.
    Constant(Attribute, &'static DialectDef),
    Varying,
}

#[derive(Default)]
struct Solver {
    facts: SideTable<Value, Fact>,
    reached: SideSet<Block>,
    /// The ops with regions that were reached, each with its edges if those tell all.
    modelled: FxHashMap<Op, Option<Dyn<dyn RegionBranch>>>,
    /// The ops that hold, at any depth, one that exits early.
    exited_early: SideSet<Op>,
    /// For a constant, the values that it was forwarded to. If it turns out to vary, so do they, without another
    /// visit to a branch that may have very many operands.
    receivers: FxHashMap<Value, Vec<Value>>,
    /// The results of reached ops in graph regions. These may wait for each other in a cycle, and never get a fact.
    graph_results: VecDeque<Value>,
    worklist: Worklist,
}

impl Solver {
    fn find_early_exits(&mut self, root: Op, ir: &Ir) {
        for exit in root.walk(ir).filter(|op| op.has::<ExitsEarly>(ir)) {
            for outer in exit.ancestors(ir) {
                if !self.exited_early.insert(outer) {
                    break;
                }
            }
        }
    }

    /// What is defined outside `root` may be anything.
    fn give_up_on_outside(&mut self, root: Op, ir: &Ir) {
        for &value in root.walk(ir).flat_map(|op| op.operands(ir)) {
            if !root.regions(ir).iter().any(|region| region.defines(ir, value)) {
                *self.facts.entry(value) = Some(Fact::Varying);
            }
        }
    }

    fn solve(&mut self, ir: &Ir) {
        loop {
            while let Some(op) = self.worklist.pop() {
                self.visit(op, ir);
            }
            let Some(result) = self.graph_results.pop_front() else { return };
            if !self.facts.contains(result) {
                self.learn(result, Fact::Varying, ir);
            }
        }
    }

    fn constant(&self, value: Value) -> Option<Attribute> {
        if let Some(Fact::Constant(constant, _)) = self.facts.get(value) { Some(constant) } else { None }
    }

    fn learn(&mut self, value: Value, fact: Fact, ir: &Ir) {
        let mut pending = SmallVec::<[_; 2]>::from_slice(&[(value, fact)]);
        while let Some((value, fact)) = pending.pop() {
            let joined = match (self.facts.get(value), fact) {
                (None, _) => fact,
                (Some(Fact::Varying), _) => continue,
                (Some(Fact::Constant(old, _)), Fact::Constant(new, _)) if old == new => continue,
                _ => Fact::Varying,
            };
            *self.facts.entry(value) = Some(joined);
            let receivers = self.receivers.remove(&value).unwrap_or_default();
            pending.extend(receivers.into_iter().map(|receiver| (receiver, Fact::Varying)));
            for user in value.users(ir) {
                if user.block(ir).is_some_and(|block| self.reached.contains(block)) {
                    self.worklist.revisit(user, ir);
                }
            }
        }
    }

    fn give_up(&mut self, values: &[Value], ir: &Ir) {
        for &value in values {
            self.learn(value, Fact::Varying, ir);
        }
    }

    fn forward(&mut self, values: &[Value], receivers: &[Value], ir: &Ir) {
        for (&value, &receiver) in values.iter().zip(receivers) {
            match self.facts.get(value) {
                Some(constant @ Fact::Constant(..)) if value.ty(ir) == receiver.ty(ir) => {
                    self.receivers.entry(value).or_default().push(receiver);
                    self.learn(receiver, constant, ir);
                }
                Some(_) => self.learn(receiver, Fact::Varying, ir),
                None => {}
            }
        }
    }

    fn reach(&mut self, block: Block, ir: &Ir) {
        if self.reached.insert(block) {
            self.worklist.seed(block.ops(ir));
            if block.region(ir).is_some_and(|region| region.is_graph(ir)) {
                self.graph_results.extend(block.ops(ir).flat_map(|op| op.results(ir)));
            }
        }
    }

    /// Takes each region of `op` to run, with any arguments.
    fn enter_blindly(&mut self, op: Op, ir: &Ir) {
        for entry in op.regions(ir).iter().filter_map(|region| region.entry(ir)) {
            self.give_up(entry.arguments(ir), ir);
            self.reach(entry, ir);
        }
    }

    fn visit(&mut self, op: Op, ir: &Ir) {
        // It is visited again when the operand is reached.
        if !op.operands(ir).iter().all(|&operand| self.facts.contains(operand)) {
            return;
        }
        let constants: SmallVec<[_; 4]> = op.operands(ir).iter().map(|&value| self.constant(value)).collect();
        if op.regions(ir).is_empty() {
            self.evaluate(op, &constants, ir);
        } else {
            self.visit_regions(op, ir);
        }
        self.visit_successors(op, &constants, ir);
        if op.has::<dyn RegionTerminator>(ir)
            && let Some(&Some(parent)) = op.parent(ir).and_then(|parent| self.modelled.get(&parent))
        {
            self.follow_edges(parent, op, ir);
        }
    }

    fn evaluate(&mut self, op: Op, constants: &[Option<Attribute>], ir: &Ir) {
        let results = op.results(ir);
        let folded = match results {
            [only] if op.has::<ConstantLike>(ir) => only.constant(ir).map(Into::into),
            _ => fold_with_traits(op, ir, constants),
        };
        let Some((folded, dialect)) = folded.zip(op.dialect(ir)) else {
            return self.give_up(results, ir);
        };
        // The position is tried first, which spares a wide cast a search for each result.
        let operands = op.operands(ir);
        let is_operand = |value, index| operands.get(index) == Some(&value) || operands.contains(&value);
        for (index, (&result, folded)) in results.iter().zip(folded.iter()).enumerate() {
            let fact = match *folded {
                FoldResult::Constant(constant) => Fact::Constant(constant, dialect),
                // Only a change in an operand brings the op here again.
                FoldResult::Value(value) if is_operand(value, index) => {
                    self.facts.get(value).unwrap_or(Fact::Varying)
                }
                FoldResult::Value(_) => Fact::Varying,
            };
            self.learn(result, fact, ir);
        }
    }

    fn visit_successors(&mut self, op: Op, constants: &[Option<Attribute>], ir: &Ir) {
        let Some(branch) = op.interface::<dyn Branch>(ir) else {
            for &successor in op.successors(ir) {
                self.give_up(successor.arguments(ir), ir);
                self.reach(successor, ir);
            }
            return;
        };
        let taken = branch.taken_successor(ir, constants);
        for (index, values) in branch.all_successor_operands(ir).into_iter().enumerate() {
            if taken.is_some_and(|taken| taken != index) {
                continue;
            }
            let successor = op.successors(ir)[index];
            let (produced, receivers) =
                successor.arguments(ir).split_at(branch.produced_arguments(ir, index));
            self.give_up(produced, ir);
            self.forward(values, receivers, ir);
            self.reach(successor, ir);
        }
    }

    fn visit_regions(&mut self, op: Op, ir: &Ir) {
        if let Entry::Vacant(first_visit) = self.modelled.entry(op) {
            // This is `models_complete_dataflow`, without a walk for each level of a nest.
            let branch = op
                .interface::<dyn RegionBranch>(ir)
                .filter(|branch| branch.has_registered_terminators(ir) && !self.exited_early.contains(op));
            first_visit.insert(branch);
            match branch {
                Some(branch) => self.give_up_on_unfed(branch, ir),
                None => {
                    self.give_up(op.results(ir), ir);
                    self.enter_blindly(op, ir);
                }
            }
        }
        let Some(branch) = self.modelled[&op] else { return };
        self.follow_edges(branch, op, ir);
        // Where they lead can depend on this op's operands.
        let blocks = op.blocks(ir).filter(|&block| self.reached.contains(block));
        for terminator in blocks.filter_map(|block| block.last_op(ir)) {
            self.worklist.revisit(terminator, ir);
        }
    }

    /// Results and arguments that no edge feeds, such as an induction variable, may be anything.
    fn give_up_on_unfed(&mut self, branch: Dyn<dyn RegionBranch>, ir: &Ir) {
        let regions = branch.regions(ir).iter().map(|&region| (region.into(), region.arguments(ir)));
        for (point, values) in regions.chain([(RegionPoint::Parent, branch.results(ir))]) {
            let fed: FxHashSet<&Value> = branch.receivers(ir, point).iter().collect();
            for &value in values.iter().filter(|value| !fed.contains(value)) {
                self.learn(value, Fact::Varying, ir);
            }
        }
    }

    fn follow_edges(&mut self, branch: Dyn<dyn RegionBranch>, source: Op, ir: &Ir) {
        for edge in branch.edges_from(ir, source, |value| self.constant(value)) {
            self.forward(edge.values, edge.receivers, ir);
            if let RegionPoint::Region(region) = edge.to
                && let Some(entry) = region.entry(ir)
            {
                self.reach(entry, ir);
            }
        }
    }

    /// Replaces each value that is a constant, and erases the ops that this leaves unused.
    fn rewrite(&self, root: Op, ir: &mut Ir) -> Result {
        let mut pool = ConstantPool::new(root);
        let mut blocks = Vec::new();
        let mut replaced = Vec::new();
        for op in root.walk(ir) {
            blocks.extend(op.blocks(ir).filter(|&block| self.reached.contains(block)));
        }
        for block in blocks {
            let Some(first) = block.first_op(ir) else { continue };
            let mut values: Vec<_> = block.arguments(ir).iter().map(|&argument| (argument, first)).collect();
            for op in block.ops(ir) {
                values.extend(op.results(ir).iter().map(|&result| (result, op)));
            }
            for (value, near) in values {
                let Some(Fact::Constant(constant, dialect)) = self.facts.get(value) else { continue };
                if value.constant(ir).is_some() {
                    pool.adopt(near, ir)?;
                } else if let Some(new) = pool.materialize(dialect, constant, value.ty(ir), near, ir) {
                    value.replace_uses(ir, new);
                    replaced.extend(value.defining_op(ir));
                }
            }
        }
        // An op is listed for each of its results.
        replaced.dedup();
        for op in replaced {
            if !op.is_erased(ir) && !op.is_used(ir) && op.is_removable(ir) {
                op.erase(ir)?;
            }
        }
        Ok(())
    }
}
