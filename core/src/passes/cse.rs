//! Common subexpression elimination. It makes the choices that MLIR's makes, so that both print the same.
//!
//! It walks the dominator tree of each region with a scoped hash table of the ops that dominate the current one. An op
//! that reads memory matches only within its block, and only if no write came between. Redundant ops are erased at the
//! end, so that the walk never steps on one.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use super::{Pass, Statistic};
use crate::analysis::{DominatorTree, Loops, PostDominance};
use crate::interfaces::EffectKind;
use crate::ir::{Block, Ir, Location, Op, Region, Result, Value};
use crate::pass;
use crate::traits::{Commutative, IsolatedFromAbove, RecursiveMemoryEffects, Terminator};

/// Replaces an op by an equal one that dominates it, and erases unused ops without effects.
#[pass(name = "cse", isolated, keeps = [Loops, PostDominance])]
#[derive(Debug)]
#[non_exhaustive]
pub struct Cse {
    /// Ops that were replaced or unused.
    #[statistic]
    erased_ops: Statistic,
}

impl Pass for Cse {
    fn run(&self, op: Op, ir: &mut Ir) -> Result {
        let mut run = Run::default();
        run.push_regions(op, op, ir);
        while let Some(task) = run.tasks.pop() {
            match task {
                Task::Region(region, scope) => run.region(region, scope, ir),
                Task::Block(block, scope) => run.block(Cursor::new(block, scope, ir), ir),
                Task::Resume(op, mut cursor) => {
                    run.simplify(op, &mut cursor, ir);
                    run.block(cursor, ir);
                }
                Task::Mark => run.marks.push(run.known.log.len()),
                Task::Forget => run.known.truncate(run.marks.pop().unwrap_or(0)),
            }
        }
        self.erased_ops.add(run.redundant.len());
        // Ops come after those in them, so none has gone with its parent.
        run.redundant.into_iter().try_for_each(|op| op.erase(ir))
    }
}

/// A step of the walk, which keeps its own stack. The op is the scope: the nearest one that may be isolated.
enum Task {
    Region(Region, Op),
    Block(Block, Op),
    /// The regions of this op are done.
    Resume(Op, Cursor),
    /// Notes how many ops are known.
    Mark,
    /// Forgets the ops that were learnt since the matching mark.
    Forget,
}

/// A place in a block.
struct Cursor {
    next: Option<Op>,
    scope: Op,
    is_graph: bool,
    /// Until an op reads, writes don't matter.
    has_read: bool,
    last_write: Option<Op>,
}

impl Cursor {
    fn new(block: Block, scope: Op, ir: &Ir) -> Cursor {
        let is_graph = block.region(ir).is_some_and(|region| region.is_graph(ir));
        Cursor { next: block.first_op(ir), scope, is_graph, has_read: false, last_write: None }
    }
}

#[derive(Default)]
struct Run {
    tasks: Vec<Task>,
    marks: Vec<usize>,
    known: KnownOps,
    redundant: Vec<Op>,
}

impl Run {
    fn push_regions(&mut self, op: Op, scope: Op, ir: &Ir) {
        self.tasks.extend(op.regions(ir).iter().rev().map(|&region| Task::Region(region, scope)));
    }

    fn region(&mut self, region: Region, scope: Op, ir: &Ir) {
        if let Some(block) = region.only_block(ir) {
            self.tasks.extend([Task::Forget, Task::Block(block, scope), Task::Mark]);
        } else if !region.is_graph(ir) {
            let tree = DominatorTree::new(region, ir);
            let start = self.tasks.len();
            // The blocks that dominate the current one.
            let mut open = Vec::new();
            for block in tree.pre_order() {
                while open.pop_if(|above| !tree.dominates(*above, block)).is_some() {
                    self.tasks.push(Task::Forget);
                }
                open.push(block);
                self.tasks.extend([Task::Mark, Task::Block(block, scope)]);
            }
            self.tasks.extend(open.iter().map(|_| Task::Forget));
            self.tasks[start..].reverse();
        }
    }

    /// Goes on until the block ends, or an op has regions to do first.
    fn block(&mut self, mut cursor: Cursor, ir: &mut Ir) {
        while let Some(op) = cursor.next {
            cursor.next = op.next(ir);
            if !op.regions(ir).is_empty() {
                let may_be_isolated = op.def(ir).is_none() || op.has::<IsolatedFromAbove>(ir);
                let scope = if may_be_isolated { op } else { cursor.scope };
                self.tasks.push(Task::Resume(op, cursor));
                return self.push_regions(op, scope, ir);
            }
            self.simplify(op, &mut cursor, ir);
        }
    }

    fn simplify(&mut self, op: Op, cursor: &mut Cursor, ir: &mut Ir) {
        if op.has::<Terminator>(ir) {
            return;
        }
        let is_effect_free = op.is_effect_free(ir);
        if !is_effect_free
            && cursor.has_read
            && !op.all_effects(ir, |_, effect| effect.kind != EffectKind::Write)
        {
            cursor.last_write = Some(op);
        }
        if !op.is_used(ir) && op.is_removable(ir) {
            return self.redundant.push(op);
        }
        if op.regions(ir).iter().any(|region| region.entry(ir) != region.last_block(ir)) {
            return;
        }
        if !is_effect_free {
            if op.has::<RecursiveMemoryEffects>(ir)
                || !op.all_effects(ir, |_, effect| effect.kind == EffectKind::Read)
            {
                return;
            }
            cursor.has_read = true;
        }
        let entry = Entry::new(op, cursor.scope, ir);
        let is_current = |earlier: Op| {
            earlier.block(ir) == op.block(ir)
                && cursor.last_write.is_none_or(|write| write.is_before(ir, earlier))
        };
        match self.known.find(entry, ir) {
            Some(earlier) if is_effect_free || is_current(earlier) => self.replace(op, earlier, cursor, ir),
            shadowed => self.known.insert(entry, shadowed),
        }
    }

    fn replace(&mut self, op: Op, earlier: Op, cursor: &Cursor, ir: &mut Ir) {
        for index in 0..op.results(ir).len() {
            let old = op.results(ir)[index];
            let new = earlier.results(ir)[index];
            // In a graph a user may have come first, and a known op must not change.
            if cursor.is_graph && !old.users(ir).all(|user| op.is_before(ir, user)) {
                let is_known =
                    |ir: &Ir, user| self.known.find(Entry::new(user, cursor.scope, ir), ir).is_some();
                old.replace_uses_if(ir, new, |ir, each| !is_known(ir, each.op));
            } else {
                old.replace_uses(ir, new);
            }
        }
        if !op.is_used(ir) {
            self.redundant.push(op);
        }
        if earlier.location(ir) == Location::UNKNOWN {
            earlier.set_location(ir, op.location(ir));
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    op: Op,
    scope: Op,
}

impl Entry {
    fn new(op: Op, scope: Op, ir: &Ir) -> Entry {
        let mut state = FxHasher::default();
        scope.hash(&mut state);
        hash_op(op, ir, &mut state, |value| FxBuildHasher.hash_one(value));
        if !op.regions(ir).is_empty() {
            hash_regions(op, ir, &mut state);
        }
        Entry { hash: state.finish(), op, scope }
    }
}

fn hash_op(op: Op, ir: &Ir, state: &mut FxHasher, hash_value: impl Fn(Value) -> u64) {
    op.hash_header(ir, state);
    let operands = op.operands(ir).iter().map(|&value| hash_value(value));
    if op.has::<Commutative>(ir) {
        // A plain sum of these nearly linear hashes would be the same for too many pairs.
        state.write_u64(operands.map(|hash| hash.wrapping_mul(hash | 1)).fold(0, u64::wrapping_add));
    } else {
        operands.for_each(|hash| state.write_u64(hash));
    }
}

/// Without this, ops that differ only in their regions would all be compared with each other.
fn hash_regions(op: Op, ir: &Ir, state: &mut FxHasher) {
    // Equal ops define different values within, so those hash as their numbers in the order of the walk.
    let mut numbers = FxHashMap::<Value, usize>::default();
    for nested in op.walk(ir) {
        let arguments = nested.blocks(ir).map(|block| block.arguments(ir));
        for values in arguments.chain((nested != op).then(|| nested.results(ir))) {
            for &value in values {
                numbers.insert(value, numbers.len());
            }
        }
    }
    for nested in op.walk(ir).skip(1) {
        hash_op(nested, ir, state, |value| match numbers.get(&value) {
            Some(number) => !FxBuildHasher.hash_one(number),
            None => FxBuildHasher.hash_one(value),
        });
    }
}

/// The ops that dominate the current one.
#[derive(Default)]
struct KnownOps {
    table: HashTable<Entry>,
    /// Each insertion, with the equal op that it hid.
    log: Vec<(Entry, Option<Op>)>,
}

impl KnownOps {
    fn find(&self, entry: Entry, ir: &Ir) -> Option<Op> {
        let is_equal = |other: &Entry| {
            (other.hash, other.scope) == (entry.hash, entry.scope)
                && other.op.is_equivalent_by(ir, entry.op, |op| op.has::<Commutative>(ir))
        };
        self.table.find(entry.hash, is_equal).map(|other| other.op)
    }

    fn insert(&mut self, entry: Entry, shadowed: Option<Op>) {
        match shadowed.and_then(|op| self.table.find_mut(entry.hash, |other| other.op == op)) {
            Some(slot) => *slot = entry,
            None => _ = self.table.insert_unique(entry.hash, entry, |other| other.hash),
        }
        self.log.push((entry, shadowed));
    }

    fn truncate(&mut self, len: usize) {
        for (entry, shadowed) in self.log.drain(len..).rev() {
            let Ok(mut slot) = self.table.find_entry(entry.hash, |other| other.op == entry.op) else {
                continue;
            };
            match shadowed {
                Some(op) => slot.get_mut().op = op,
                None => _ = slot.remove(),
            }
        }
    }
}
