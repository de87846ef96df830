//! Carrying out the plans for the slots of one region.
//!
//! To give a branch one more operand takes as long as it has operands. So what the branches are to pass is only noted,
//! and given to each at once in the end. Until then those values are in no use list, which is why the promoter itself
//! keeps track of what replaces them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Plan, Source};
use super::uses::SlotUse;
use crate::ir::{Builder, Dyn, InsertPoint, Ir, Location, Op, Result, Type, Use, Value};
use crate::slots::{Access, Slot, SlotAllocation, SlotUser};
use crate::{ensure, message};

#[derive(Default)]
pub(super) struct Promoter {
    /// By edge, the values that it is to pass besides its own.
    further_operands: FxHashMap<Use, Vec<Value>>,
    /// The ops of those edges, in the order that they came up.
    branches: Vec<Op>,
    /// All those values, and what has replaced any of them.
    passed: FxHashSet<Value>,
    replacements: FxHashMap<Value, Value>,
}

/// The values of one slot.
struct Values {
    allocation: Dyn<dyn SlotAllocation>,
    slot: Slot,
    made: FxHashMap<Source, Value>,
}

impl Values {
    /// All but the initial value are made before they are asked for.
    fn get(&mut self, source: Source, ir: &mut Ir) -> Result<Value> {
        if let Some(&value) = self.made.get(&source) {
            return Ok(value);
        }
        let allocation = self.allocation;
        let start = allocation.block(ir).map_or(InsertPoint::Detached, InsertPoint::Start);
        let initial = allocation.initial_value(&mut builder(start, allocation.location(ir), ir), self.slot);
        let initial = checked(initial, self.slot.ty, *allocation, ir)?;
        self.made.insert(source, initial);
        Ok(initial)
    }
}

impl Promoter {
    pub(super) fn is_passed(&self, value: Value) -> bool {
        self.passed.contains(&value)
    }

    /// Gives the ops that it has erased.
    pub(super) fn promote(
        &mut self,
        allocation: Dyn<dyn SlotAllocation>,
        slot: Slot,
        plan: &Plan,
        ir: &mut Ir,
    ) -> Result<Vec<Op>> {
        let mut values = Values { allocation, slot, made: FxHashMap::default() };
        let watchers: Vec<&SlotUse> = plan.others.iter().filter(|it| it.access == Access::Watch).collect();
        let describe = |held: Value, point: InsertPoint, ir: &mut Ir| {
            watchers.iter().try_for_each(|SlotUse { user, slot, .. }| {
                user.describe(&mut builder(point, user.location(ir), ir), *slot, held)
            })
        };
        for block in plan.joins.iter().map(|join| join.block) {
            let argument = block.add_argument(ir, slot.ty, allocation.location(ir));
            values.made.insert(Source::Join(block), argument);
            describe(argument, InsertPoint::Start(block), ir)?;
        }
        for (index, &(SlotUse { user, slot, access, .. }, source)) in plan.accesses.iter().enumerate() {
            let held = source.map(|source| values.get(source, ir)).transpose()?;
            let point = InsertPoint::Before(*user);
            let b = &mut builder(point, user.location(ir), ir);
            if let (Access::Load, Some(held)) = (access, held) {
                let result = user.results(b)[0];
                let loaded = checked(user.loaded(b, slot, held), result.ty(b), *user, b)?;
                self.replace(result, loaded, ir);
            } else {
                let stored = checked(user.stored(b, slot, held), slot.ty, *user, b)?;
                values.made.insert(Source::Store(index), stored);
                describe(stored, point, ir)?;
            }
        }
        for &(edge, source) in plan.joins.iter().flat_map(|join| &join.edges) {
            self.pass_along(edge, values.get(source, ir)?);
        }
        let users = plan.accesses.iter().map(|(access, _)| access).chain(plan.others.iter().rev());
        let erased: Vec<Op> = users.map(|it| *it.user).chain([*allocation]).collect();
        for op in &erased {
            op.erase(ir)?;
        }
        Ok(erased)
    }

    fn replace(&mut self, old: Value, new: Value, ir: &mut Ir) {
        old.replace_uses(ir, new);
        if self.passed.contains(&old) {
            self.passed.insert(new);
            self.replacements.insert(old, new);
        }
    }

    fn pass_along(&mut self, edge: Use, value: Value) {
        self.passed.insert(value);
        let operands = self.further_operands.entry(edge).or_default();
        if operands.is_empty() {
            self.branches.push(edge.op);
        }
        operands.push(value);
    }

    /// Gives the branches their new operands.
    pub(super) fn finish(mut self, ir: &mut Ir) -> Result {
        let mut done = FxHashSet::default();
        for op in std::mem::take(&mut self.branches).into_iter().filter(|&op| done.insert(op)) {
            op.extend_successor_operands(ir, |index, list| {
                let further = self.further_operands.remove(&Use { op, index }).unwrap_or_default();
                list.extend(further.into_iter().map(|value| self.latest(value)));
            })?;
        }
        Ok(())
    }

    /// What stands for `value` by now. The chain that leads there is shortened for the next time.
    fn latest(&mut self, value: Value) -> Value {
        let chain: Vec<Value> =
            std::iter::successors(Some(value), |it| self.replacements.get(it).copied()).collect();
        let Some((&latest, earlier)) = chain.split_last() else { return value };
        self.replacements.extend(earlier.iter().map(|&old| (old, latest)));
        latest
    }
}

fn builder(point: InsertPoint, location: Location, ir: &mut Ir) -> Builder<'_> {
    let mut builder = Builder::new(ir, point);
    builder.set_location(location);
    builder
}

/// The value that `maker` has made, if it has the `expected` type.
fn checked(made: Result<Value>, expected: Type, maker: Op, ir: &Ir) -> Result<Value> {
    let check = |value: Value| {
        ensure!(value.ty(ir) == expected, "gave {} for a slot, where {expected} is needed", value.ty(ir));
        Ok(value)
    };
    made.and_then(check).map_err(|error| maker.blame(ir, error).note(message!("while a slot was promoted")))
}
