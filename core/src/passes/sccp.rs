//! Sparse conditional constant propagation, after Wegman and Zadeck.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Pass;
use crate::interfaces::{Branch, FoldResult, RegionBranch, RegionPoint, RegionTerminator};
use crate::ir::{Attribute, Block, DialectDef, Dyn, Ir, Op, Result, SideSet, SideTable, Value};
use crate::pass;
use crate::rewrite::{ConstantPool, Worklist, fold_with_traits};
use crate::traits::{ConstantLike, IsolatedFromAbove};

/// Replaces values that are the same constant on every path that can be taken, across branches and loops.
#[pass(name = "sccp")]
#[non_exhaustive]
pub struct Sccp;

impl Pass for Sccp {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        let mut solver = Solver::default();
        solver.enter_blindly(root, ir);
        if !root.has::<IsolatedFromAbove>(ir) {
            let is_inside =
                |value: &&Value| root.regions(ir).iter().any(|region| region.defines(ir, **value));
            let outside = root.walk(ir).flat_map(|op| op.operands(ir)).filter(|value| !is_inside(value));
            outside.for_each(|&value| *solver.facts.entry(value) = Some(Fact::Varying));
        }
        while let Some(op) = solver.worklist.pop() {
            solver.visit(op, ir);
        }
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
    worklist: Worklist,
}

impl Solver {
    fn constant(&self, value: Value) -> Option<Attribute> {
        if let Some(Fact::Constant(constant, _)) = self.facts.get(value) { Some(constant) } else { None }
    }

    fn learn(&mut self, value: Value, fact: Fact, ir: &Ir) {
        let joined = match (self.facts.get(value), fact) {
            (None, _) => fact,
            (Some(Fact::Varying), _) => return,
            (Some(Fact::Constant(old, _)), Fact::Constant(new, _)) if old == new => return,
            _ => Fact::Varying,
        };
        *self.facts.entry(value) = Some(joined);
        let reached = |user: &Op| user.block(ir).is_some_and(|block| self.reached.contains(block));
        self.worklist.extend(value.users(ir).filter(reached));
    }

    fn give_up(&mut self, values: &[Value], ir: &Ir) {
        values.iter().for_each(|&value| self.learn(value, Fact::Varying, ir));
    }

    fn forward(&mut self, values: &[Value], receivers: &[Value], ir: &Ir) {
        for (&value, &receiver) in values.iter().zip(receivers) {
            if let Some(fact) = self.facts.get(value) {
                self.learn(receiver, if value.ty(ir) == receiver.ty(ir) { fact } else { Fact::Varying }, ir);
            }
        }
    }

    fn reach(&mut self, block: Block, ir: &Ir) {
        if self.reached.insert(block) {
            self.worklist.extend(block.ops(ir));
            // Values in a graph may wait for each other, and so never be reached.
            if block.region(ir).is_some_and(|region| region.is_graph(ir)) {
                let early = |op: Op| {
                    op.operands(ir).iter().filter(move |value| {
                        value.defining_op(ir).is_some_and(|source| source == op || op.is_before(ir, source))
                    })
                };
                block.ops(ir).flat_map(early).for_each(|&value| self.learn(value, Fact::Varying, ir));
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
        let (Some(folded), Some(dialect)) = (folded, op.dialect(ir)) else {
            return self.give_up(results, ir);
        };
        for (&result, folded) in results.iter().zip(folded.iter()) {
            let fact = match *folded {
                FoldResult::Constant(constant) => Fact::Constant(constant, dialect),
                // Only a change in an operand brings the op here again.
                FoldResult::Value(value) if op.operands(ir).contains(&value) => {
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
        for (index, values) in
            branch.passed(ir).filter(|&(index, _)| taken.is_none_or(|taken| taken == index))
        {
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
            let branch =
                op.interface::<dyn RegionBranch>(ir).filter(|branch| branch.models_complete_dataflow(ir));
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
        let blocks = op.blocks(ir);
        self.worklist.extend(
            blocks.filter(|&block| self.reached.contains(block)).filter_map(|block| block.last_op(ir)),
        );
    }

    /// Results and arguments that no edge feeds, such as an induction variable, may be anything.
    fn give_up_on_unfed(&mut self, branch: Dyn<dyn RegionBranch>, ir: &Ir) {
        let regions = branch.regions(ir).iter().map(|&region| (region.into(), region.arguments(ir)));
        for (point, values) in regions.chain([(RegionPoint::Parent, branch.results(ir))]) {
            let fed: FxHashSet<&Value> = branch.receivers(ir, point).iter().collect();
            values
                .iter()
                .filter(|value| !fed.contains(value))
                .for_each(|&value| self.learn(value, Fact::Varying, ir));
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

    fn rewrite(&self, root: Op, ir: &mut Ir) -> Result {
        let mut pool = ConstantPool::new(root);
        let (mut blocks, mut replaced) = (Vec::new(), Vec::new());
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
                } else if let Some(new) = pool.materialize(dialect, (constant, value.ty(ir)), near, ir) {
                    value.replace_uses(ir, new);
                    replaced.extend(value.defining_op(ir));
                }
            }
        }
        for op in replaced {
            if !op.is_erased(ir) && !op.is_used(ir) && op.is_removable(ir) {
                op.erase(ir)?;
            }
        }
        Ok(())
    }
}
