//! The driver that folds and applies patterns until nothing changes.
//!
//! It works in iterations. Each puts every op on a worklist, and takes one step at a time: it erases, folds or
//! rewrites an op, and queues the ops that the journal says were touched. A pattern may look further than those
//! neighbours, so only an iteration without a change proves the end. Anything that takes one iteration for each link
//! of a chain makes the driver quadratic, which is why dead blocks are erased as soon as they are cut off.

use smallvec::SmallVec;

use super::dead_code::erase_dead_code;
use super::folding::may_reorder;
use super::merging::merge_equal_blocks;
use super::unreachable::Reachability;
use super::{ConstantPool, Patterns, fold_with_traits};
use crate::analysis::Worklist;
use crate::interfaces::FoldResult;
use crate::ir::{Attribute, Diagnostic, Ir, Op, Result, Value};
use crate::traits::{Commutative, ConstantLike};
use crate::{error, message};

/// How many rewrites are allowed by default: this many, and `REWRITES_PER_OP` for each op.
const BASE_REWRITES: usize = 10_000;
const REWRITES_PER_OP: usize = 20;

/// Erases dead ops and unreachable blocks, folds, merges constants and applies patterns, until nothing changes.
#[derive(Debug)]
pub struct Greedy<'a> {
    patterns: Patterns<'a>,
    max_rewrites: Option<usize>,
    schedule: Schedule,
}

/// In which order the driver visits ops, and when it stops short of the end. These are the options of MLIR's driver.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    /// Whether an iteration starts at the last op.
    pub(crate) is_bottom_up: bool,
    pub(crate) max_iterations: Option<usize>,
    /// Only patterns count, not folds.
    pub(crate) max_patterns_per_iteration: Option<usize>,
    /// Whether stopping short is an error.
    pub(crate) must_converge: bool,
    pub(crate) region_simplify: RegionSimplify,
}

/// What is done to blocks before each iteration. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(crate) enum RegionSimplify {
    /// Unreachable blocks are erased.
    Disabled,
    /// So are dead block arguments and dead cycles.
    #[default]
    Normal,
    /// Equal blocks are merged, and arguments that always get the same value are dropped.
    Aggressive,
}

impl<'a> Greedy<'a> {
    /// A driver of `patterns`.
    pub fn new(patterns: Patterns<'a>) -> Self {
        let schedule = Schedule { region_simplify: RegionSimplify::Disabled, ..Schedule::default() };
        Greedy { patterns, max_rewrites: None, schedule }
    }

    /// Gives up after this many rewrites, in place of 10,000 and 20 more for each op and each further result.
    #[must_use]
    pub fn max_rewrites(self, most: impl Into<Option<usize>>) -> Self {
        Greedy { max_rewrites: most.into(), ..self }
    }

    pub(crate) fn schedule(self, schedule: Schedule) -> Self {
        Greedy { schedule, ..self }
    }

    /// Rewrites the ops within `root`, and says whether any changed.
    ///
    /// # Errors
    /// If a pattern fails, changes the IR and then does not match, or the rewrites don't converge.
    pub fn apply(&self, root: Op, ir: &mut Ir) -> Result<bool> {
        let mut run = Run {
            patterns: &self.patterns,
            schedule: self.schedule,
            root,
            constants: ConstantPool::new(root),
            reachability: Reachability::default(),
            worklist: Worklist::default(),
            rewrites: 0,
            max_rewrites: self.max_rewrites.unwrap_or_else(|| default_max_rewrites(root, ir)),
            patterns_in_iteration: 0,
            last_patterns: [None; 2],
        };
        ir.with_journal(|ir| run.converge(ir)).map_err(|error| error.in_context(ir))
    }
}

/// An op with many results counts as many, since it may shed them one by one.
fn default_max_rewrites(root: Op, ir: &Ir) -> usize {
    let size: usize = root.walk(ir).map(|op| op.results(ir).len().max(1)).sum();
    BASE_REWRITES + REWRITES_PER_OP * size
}

struct Run<'a> {
    patterns: &'a Patterns<'a>,
    schedule: Schedule,
    root: Op,
    constants: ConstantPool,
    reachability: Reachability,
    worklist: Worklist,
    rewrites: usize,
    max_rewrites: usize,
    patterns_in_iteration: usize,
    /// The last two that applied, the later one last.
    last_patterns: [Option<&'static str>; 2],
}

impl Run<'_> {
    fn converge(&mut self, ir: &mut Ir) -> Result<bool> {
        let mut changed = false;
        let mut iterations = 0;
        while self.schedule.max_iterations.is_none_or(|max| iterations < max) {
            iterations += 1;
            // Dominance means nothing in a dead block, so no pattern should see one.
            changed |= self.reachability.erase_unreachable(self.root, ir)?;
            let level = self.schedule.region_simplify;
            changed |= level >= RegionSimplify::Normal && erase_dead_code(self.root, ir)?;
            let has_merged = level == RegionSimplify::Aggressive && merge_equal_blocks(self.root, ir)?;
            ir.take_journal();
            if !self.iterate(ir)? && !has_merged {
                return Ok(changed);
            }
            changed = true;
        }
        if self.schedule.must_converge {
            return Err(self
                .root
                .error(ir, message!("is not known to have converged after {iterations} iterations")));
        }
        Ok(changed)
    }

    /// Visits every op, and then those that changed. Says whether any did.
    fn iterate(&mut self, ir: &mut Ir) -> Result<bool> {
        self.worklist = Worklist::default();
        if self.schedule.is_bottom_up {
            let ops: Vec<Op> = self.root.walk_post_order(ir).collect();
            self.worklist.seed(ops.into_iter().rev().skip(1));
        } else {
            self.worklist.seed(self.root.walk(ir).skip(1));
        }
        let rewrites_before = self.rewrites;
        self.patterns_in_iteration = 0;
        while self.schedule.max_patterns_per_iteration.is_none_or(|max| self.patterns_in_iteration < max)
            && let Some(op) = self.worklist.pop()
        {
            self.visit(op, ir)?;
        }
        Ok(self.rewrites > rewrites_before)
    }

    fn visit(&mut self, op: Op, ir: &mut Ir) -> Result {
        if op.is_erased(ir) {
            return Ok(());
        }
        let Some(block) = op.block(ir) else { return Ok(()) };
        let successors = op.successors(ir).to_vec();
        let location = op.location(ir);
        if !self.simplify(op, ir)? {
            ir.take_journal();
            return Ok(());
        }
        self.rewrites += 1;
        if self.rewrites > self.max_rewrites {
            return Err(self.divergence().at(location));
        }
        if !successors.is_empty() {
            for survivor in self.reachability.erase_cut_off(block, &successors, ir) {
                // A branch that is now alone in leading to its block may merge with it.
                if let Some(branch) = survivor.uses(ir).next() {
                    self.worklist.revisit(branch.op, ir);
                }
            }
        }
        // The op itself comes back too, since a pattern may have changed only what lies within it.
        for touched in ir.take_journal().into_iter().chain([op]) {
            if !touched.is_erased(ir)
                && !self.worklist.holds(touched)
                && touched.ancestors(ir).any(|outer| outer == self.root)
            {
                self.worklist.revisit(touched, ir);
            }
        }
        Ok(())
    }

    fn divergence(&self) -> Diagnostic {
        let error =
            error!("rewriting does not converge: this op still changes after {} rewrites", self.max_rewrites);
        match self.last_patterns {
            [Some(earlier), Some(last)] if earlier != last => {
                error.note(message!("the last patterns to apply were `{earlier}` and `{last}`"))
            }
            [_, Some(last)] => error.note(message!("the last pattern to apply was `{last}`")),
            [_, None] => error,
        }
    }

    /// Takes one step, if there is one.
    fn simplify(&mut self, op: Op, ir: &mut Ir) -> Result<bool> {
        if !op.is_used(ir) && op.is_removable(ir) {
            op.erase(ir)?;
            return Ok(true);
        }
        let folded =
            if op.has::<ConstantLike>(ir) { self.constants.adopt(op, ir)? } else { self.fold(op, ir)? };
        if folded {
            return Ok(true);
        }
        ir.take_journal();
        let Some(pattern) = self.patterns.apply(op, ir, None)? else { return Ok(false) };
        self.patterns_in_iteration += 1;
        self.last_patterns = [self.last_patterns[1], Some(pattern)];
        Ok(true)
    }

    fn fold(&mut self, op: Op, ir: &mut Ir) -> Result<bool> {
        if op.fold_in_place(ir)? {
            return Ok(true);
        }
        let Some(dialect) = op.dialect(ir).filter(|_| !op.results(ir).is_empty()) else { return Ok(false) };
        let constants: SmallVec<[_; 4]> = op.operands(ir).iter().map(|value| value.constant(ir)).collect();
        if op.has::<Commutative>(ir) && move_constants_right(op, &constants, ir) {
            return Ok(true);
        }
        let Some(folded) = fold_with_traits(op, ir, &constants) else { return Ok(false) };
        let checkpoint = ir.checkpoint();
        let mut values = SmallVec::<[Value; 2]>::new();
        for (index, &result) in folded.iter().enumerate() {
            let value = match result {
                FoldResult::Value(value) => Some(value),
                FoldResult::Constant(constant) => {
                    let ty = op.results(ir)[index].ty(ir);
                    self.constants.materialize(dialect, constant, ty, op, ir)
                }
            };
            let Some(value) = value else {
                ir.roll_back(checkpoint);
                return Ok(false);
            };
            values.push(value);
        }
        op.replace_with(ir, &values)?;
        Ok(true)
    }
}

/// Says whether any operand moved.
fn move_constants_right(op: Op, constants: &[Option<Attribute>], ir: &mut Ir) -> bool {
    if constants.is_sorted_by_key(Option::is_some) {
        return false;
    }
    let mut operands: Vec<_> = op.operands(ir).iter().copied().zip(constants).collect();
    operands.sort_by_key(|(_, constant)| constant.is_some());
    let operands: Vec<Value> = operands.into_iter().map(|(value, _)| value).collect();
    if !may_reorder(op, &operands, ir) {
        return false;
    }
    for (index, value) in operands.into_iter().enumerate() {
        op.set_operand(ir, index, value);
    }
    true
}
