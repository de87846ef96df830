//! The driver that folds and applies patterns until nothing changes.

use smallvec::SmallVec;

use super::unreachable::{erase_orphans, erase_unreachable};
use super::{ConstantPool, Patterns, Worklist, fold_with_traits};
use crate::interfaces::FoldResult;
use crate::ir::{Attribute, Ir, Op, Region, Result, Value};
use crate::support::sort;
use crate::traits::{Commutative, ConstantLike};
use crate::{error, message};

/// Erases dead ops and unreachable blocks, folds, merges constants and applies patterns, until nothing changes.
pub struct Greedy<'a> {
    patterns: Patterns<'a>,
    max_rewrites: Option<usize>,
}

impl<'a> Greedy<'a> {
    /// A driver of `patterns`.
    pub fn new(patterns: Patterns<'a>) -> Self {
        Greedy { patterns, max_rewrites: None }
    }

    /// Gives up after this many rewrites, in place of 10,000 and 20 more for each op.
    #[must_use]
    pub fn max_rewrites(self, most: impl Into<Option<usize>>) -> Self {
        Greedy { max_rewrites: most.into(), ..self }
    }

    /// Rewrites the ops within `root`, and says whether any changed.
    ///
    /// # Errors
    /// If a pattern fails, or the rewrites don't converge.
    pub fn apply(&self, root: Op, ir: &mut Ir) -> Result<bool> {
        let mut run = Run {
            patterns: &self.patterns,
            root,
            constants: ConstantPool::new(root),
            first: Worklist::default(),
            last: Worklist::default(),
            rewrites: 0,
            most: self.max_rewrites.unwrap_or_else(|| 10_000 + 20 * root.walk(ir).count()),
            recent: ["", ""],
        };
        ir.recording(|ir| run.converge(ir)).map_err(|error| error.in_context(ir))
    }
}

struct Run<'a> {
    patterns: &'a Patterns<'a>,
    root: Op,
    constants: ConstantPool,
    first: Worklist,
    /// Ops with regions that need another look. That can take as long as they are big, and every change within
    /// them asks for one, so it waits until the rest has settled.
    last: Worklist,
    rewrites: usize,
    most: usize,
    /// The last two patterns that applied.
    recent: [&'static str; 2],
}

impl Run<'_> {
    fn converge(&mut self, ir: &mut Ir) -> Result<bool> {
        let mut changed = self.erase_unreachable(ir)?;
        // A pattern may look further than the neighbours that a change puts on the worklist, so only a round
        // without changes proves the end.
        loop {
            let before = self.rewrites;
            self.first.extend(self.root.walk(ir).skip(1));
            while let Some(op) = self.first.pop().or_else(|| self.last.pop()) {
                self.visit(op, ir)?;
            }
            if self.rewrites == before {
                return Ok(changed);
            }
            changed = true;
            self.erase_unreachable(ir)?;
        }
    }

    fn erase_unreachable(&self, ir: &mut Ir) -> Result<bool> {
        let regions = self.root.walk_post_order(ir).flat_map(|op| op.regions(ir));
        let branching: Vec<Region> =
            regions.filter(|region| region.entry(ir) != region.last_block(ir)).copied().collect();
        let erased =
            branching.into_iter().try_fold(false, |any, region| Ok(any | erase_unreachable(region, ir)?));
        ir.journal(true);
        erased
    }

    fn visit(&mut self, op: Op, ir: &mut Ir) -> Result {
        if op.is_erased(ir) || op.block(ir).is_none() {
            return Ok(());
        }
        let (successors, location) = (op.successors(ir).to_vec(), op.location(ir));
        if !self.simplify(op, ir)? {
            ir.journal(true);
            return Ok(());
        }
        self.rewrites += 1;
        if self.rewrites > self.most {
            let error =
                error!("rewriting does not converge: this op still changes after {} rewrites", self.most);
            return Err(match self.recent {
                ["", ""] => error,
                [earlier, last] if earlier.is_empty() || earlier == last => {
                    error.note(message!("the last pattern to apply was `{last}`"))
                }
                [earlier, last] => {
                    error.note(message!("the last patterns to apply were `{earlier}` and `{last}`"))
                }
            }
            .at(location));
        }
        if !successors.is_empty() {
            // A branch that is now alone in leading to its block may merge with it.
            for block in erase_orphans(successors, ir) {
                self.first.extend(block.uses(ir).next().map(|branch| branch.op));
            }
        }
        for op in ir.journal(true) {
            if op.is_erased(ir) || self.first.holds(op) || !op.ancestors(ir).any(|outer| outer == self.root) {
                continue;
            }
            if op.regions(ir).is_empty() { self.first.push(op) } else { self.last.push(op) }
        }
        Ok(())
    }

    /// Takes one step, if there is one.
    fn simplify(&mut self, op: Op, ir: &mut Ir) -> Result<bool> {
        if !op.is_used(ir) && op.is_removable(ir) {
            return op.erase(ir).map(|()| true);
        }
        let folded =
            if op.has::<ConstantLike>(ir) { self.constants.adopt(op, ir)? } else { self.fold(op, ir)? };
        if folded {
            return Ok(true);
        }
        ir.journal(true);
        let Some(pattern) = self.patterns.apply(op, ir, None)? else { return Ok(false) };
        self.recent = [self.recent[1], pattern];
        Ok(true)
    }

    fn fold(&mut self, op: Op, ir: &mut Ir) -> Result<bool> {
        let Some(dialect) = op.dialect(ir).filter(|_| !op.results(ir).is_empty()) else { return Ok(false) };
        let constants: SmallVec<[_; 4]> = op.operands(ir).iter().map(|value| value.constant(ir)).collect();
        if op.has::<Commutative>(ir) && move_constants_right(op, &constants, ir) {
            return Ok(true);
        }
        let Some(folded) = fold_with_traits(op, ir, &constants) else { return Ok(false) };
        let checkpoint = ir.checkpoint();
        let values = folded.iter().enumerate().map(|(index, folded)| match *folded {
            FoldResult::Value(value) => Some(value),
            FoldResult::Constant(value) => {
                let ty = op.results(ir)[index].ty(ir);
                self.constants.materialize(dialect, (value, ty), op, ir)
            }
        });
        let Some(values) = values.collect::<Option<SmallVec<[Value; 2]>>>() else {
            ir.roll_back(checkpoint);
            return Ok(false);
        };
        op.replace_with(ir, &values).map(|()| true)
    }
}

/// Says whether any operand moved.
fn move_constants_right(op: Op, constants: &[Option<Attribute>], ir: &mut Ir) -> bool {
    if constants.is_sorted_by_key(Option::is_some) {
        return false;
    }
    let mut operands: Vec<_> = op.operands(ir).iter().copied().zip(constants).collect();
    sort::by_key(&mut operands, |(_, constant)| constant.is_some());
    operands.into_iter().enumerate().for_each(|(index, (value, _))| op.set_operand(ir, index, value));
    true
}
