//! Gives every value and block the name that MLIR would print.
//!
//! The order is MLIR's, since it decides every number: a whole region first, then the regions within it, the last one
//! first. Each of those starts from the counters that the outer region ended with, so sibling regions reuse numbers. A
//! name is taken while its region or one within it is being named.

use std::hash::BuildHasher;
use std::io::Write;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::given_names::{self, Reserved};
use super::numbering::{Numbering, Spelling, push_valid_name};
use crate::ir::{Analyses, Block, Context, Ir, Location, LocationKind, Name, Op, Region, Value};
use crate::text::PrintOptions;
use crate::text::op::hooks::NameHints;

/// Takes the names that an op suggests for its results, its blocks and their arguments.
///
/// A result without a name is counted to the named one before it, as in `%sizes:2`.
#[derive(Default)]
pub struct Names {
    text: Vec<u8>,
    hints: Vec<(Value, Range<usize>)>,
    block_hints: FxHashMap<Block, Range<usize>>,
    analyses: Analyses,
}

crate::support::debug::opaque_debug!(Names);

impl Names {
    /// What is kept for the whole print, for names that depend on other ops.
    pub fn analyses(&mut self) -> &mut Analyses {
        &mut self.analyses
    }

    /// Suggests `name` for `value`. It is mended if it is no valid name, and numbered if it is taken.
    pub fn set(&mut self, value: Value, name: impl std::fmt::Display) {
        let start = self.text.len();
        // Writing to a `Vec` can't fail.
        let _ = write!(self.text, "{name}");
        self.hints.push((value, start..self.text.len()));
    }

    /// The same for a block in one of the op's own regions.
    pub fn set_block(&mut self, block: Block, name: impl std::fmt::Display) {
        let start = self.text.len();
        let _ = write!(self.text, "{name}");
        self.block_hints.insert(block, start..self.text.len());
    }
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    /// The suffix for the next name that is taken.
    conflict: u32,
}

/// A region that waits for its names.
struct PendingRegion {
    region: Region,
    counters: Counters,
    /// How many names the regions around it have.
    outer_names: usize,
}

/// Numbers `root` and all within it. The generic form takes no hints and repeats no number.
pub(super) fn number(root: Op, ir: &Ir, generic: bool, options: &PrintOptions) -> Numbering {
    let mut numbering = Numbering::new(root, ir);
    let reserved =
        if options.keep_names { given_names::spell(root, ir, &mut numbering) } else { Reserved::default() };
    let mut namer = Namer {
        ir,
        generic,
        options,
        numbering,
        next: Counters { value: reserved.first_number, ..Counters::default() },
        reserved,
        hints: Names::default(),
        taken: HashTable::new(),
        in_scope: Vec::new(),
    };
    let mut nested = Vec::new();
    namer.op(root, &mut nested);
    let mut pending = Vec::new();
    loop {
        for region in nested.drain(..) {
            pending.push(PendingRegion { region, counters: namer.next, outer_names: namer.in_scope.len() });
        }
        let Some(next) = pending.pop() else { return namer.numbering };
        if !generic && !options.unique_numbers {
            namer.next = next.counters;
        }
        namer.leave_scopes(next.outer_names);
        namer.region(next.region, &mut nested);
    }
}

struct Namer<'a> {
    ir: &'a Ir,
    generic: bool,
    options: &'a PrintOptions,
    numbering: Numbering,
    next: Counters,
    reserved: Reserved,
    /// What the op that was asked last suggests.
    hints: Names,
    /// The names of the enclosing regions, as a set and as a stack of their indices.
    taken: HashTable<u32>,
    in_scope: Vec<u32>,
}

impl Namer<'_> {
    /// Names what `region` itself defines, and adds the regions of its ops to `nested`.
    fn region(&mut self, region: Region, nested: &mut Vec<Region>) {
        let ir = self.ir;
        let parent = region.parent(ir).filter(|&parent| self.ask_hints(parent));
        if self.options.keep_names || parent.is_some() {
            self.block_names(region, parent.is_some());
        }
        if let Some(parent) = parent {
            for (value, hint) in std::mem::take(&mut self.hints.hints) {
                if value.defining_op(ir) != Some(parent)
                    && value.region(ir) == Some(region)
                    && !self.is_given(value)
                {
                    let spelling = self.located_name(value).unwrap_or_else(|| self.hinted(hint));
                    self.numbering.set(value, spelling);
                }
            }
        }
        for (number, block) in (0..).zip(region.blocks(ir)) {
            self.numbering.set_block(block, number);
            for &argument in block.arguments(ir) {
                if self.numbering.has(argument) {
                    continue;
                }
                let is_in_entry = number == 0;
                let spelling = match self.located_name(argument) {
                    Some(name) => name,
                    None if is_in_entry => self.argument_name(),
                    None => self.next_number(),
                };
                self.next.argument += u32::from(is_in_entry);
                self.numbering.set(argument, spelling);
            }
            for op in block.ops(ir) {
                self.op(op, nested);
                if self.options.value_users && op.results(ir).is_empty() {
                    let id = self.next_number();
                    self.numbering.set_op(op, id);
                }
            }
        }
    }

    /// Gives the blocks of `region` their given names, or if it `has_hints` those.
    fn block_names(&mut self, region: Region, has_hints: bool) {
        let ir = self.ir;
        let wanted = |block: Block| {
            let given = block.given_name(ir).filter(|_| self.options.keep_names).map(given_names::valid);
            let hint = self.hints.block_hints.get(&block).filter(|hint| has_hints && !hint.is_empty());
            given.or_else(|| {
                let mut name = Vec::new();
                push_valid_name(&mut name, &self.hints.text[hint?.clone()]);
                Some(name)
            })
        };
        let named: Vec<_> = region.blocks(ir).filter_map(|block| Some((block, wanted(block)?))).collect();
        if named.is_empty() {
            return;
        }
        // The others come last, so that they yield a name such as `bb1`.
        let numbered = region.blocks(ir).enumerate().filter(|&(_, block)| wanted(block).is_none());
        let numbered: Vec<_> =
            numbered.map(|(number, block)| (block, format!("bb{number}").into_bytes())).collect();
        let reserved: FxHashSet<Vec<u8>> = named.iter().map(|(_, name)| name.clone()).collect();
        let mut taken = FxHashSet::default();
        let mut suffix = 0;
        for (block, stem) in named.into_iter().chain(numbered) {
            let mut name = stem.clone();
            while taken.contains(&name) || (name != stem && reserved.contains(&name)) {
                suffix += 1;
                name.clear();
                push_valid_name(&mut name, &[&stem[..], format!("_{suffix}").as_bytes()].concat());
            }
            self.numbering.set_block_name(block, &name);
            taken.insert(name);
        }
    }

    #[inline]
    fn is_given(&self, value: Value) -> bool {
        self.options.keep_names && self.numbering.has(value)
    }

    #[inline]
    fn op(&mut self, op: Op, nested: &mut Vec<Region>) {
        nested.extend_from_slice(op.regions(self.ir));
        let mut results = op.results(self.ir);
        if self.options.keep_names {
            results = &results[..results.iter().take_while(|&&result| !self.numbering.has(result)).count()];
        }
        let Some(&first) = results.first() else { return };
        if self.ask_hints(op) {
            return self.hinted_results(results);
        }
        let spelling = self.located_name(first).unwrap_or_else(|| self.next_number());
        self.numbering.set_group(results, spelling);
    }

    /// Each result with a hint starts a group, and so does the first.
    fn hinted_results(&mut self, results: &[Value]) {
        let mut starts = SmallVec::<[(usize, Spelling); 2]>::new();
        for at in 0..self.hints.hints.len() {
            let (value, hint) = self.hints.hints[at].clone();
            // An op's results have consecutive handles.
            let position = value.index().wrapping_sub(results[0].index());
            if position < results.len() && starts.iter().all(|&(start, _)| start != position) {
                starts.push((position, self.located_name(value).unwrap_or_else(|| self.hinted(hint))));
            }
        }
        starts.sort_by_key(|&(start, _)| start);
        if starts.first().is_none_or(|&(start, _)| start > 0) {
            let name = if starts.is_empty() { self.located_name(results[0]) } else { None };
            starts.insert(0, (0, name.unwrap_or_else(|| self.next_number())));
        }
        for (at, &(start, spelling)) in starts.iter().enumerate() {
            let end = starts.get(at + 1).map_or(results.len(), |&(next, _)| next);
            self.numbering.set_group(&results[start..end], spelling);
        }
    }

    /// Fills `hints` with what `op` suggests, and tells whether that is anything.
    #[inline]
    fn ask_hints(&mut self, op: Op) -> bool {
        let Some(def) = op.def(self.ir).filter(|_| !self.generic) else { return false };
        self.hints.hints.clear();
        self.hints.text.clear();
        self.hints.block_hints.clear();
        if let Some(hints) = def.hook::<NameHints>() {
            hints.0(op, self.ir, &mut self.hints);
        }
        for (index, field) in def.results.iter().enumerate() {
            if let Some(hint) = field.hint
                && let Some(&first) = op.__results(self.ir, index).first()
            {
                self.hints.set(first, hint);
            }
        }
        !self.hints.hints.is_empty() || !self.hints.block_hints.is_empty()
    }

    /// The name that the location of `value` gives it, if names are taken from locations.
    #[inline]
    fn located_name(&mut self, value: Value) -> Option<Spelling> {
        if !self.options.names_from_locations {
            return None;
        }
        let name = first_name_in(value.location(self.ir), self.ir)?;
        let start = self.hints.text.len();
        self.hints.text.extend_from_slice(name.text(self.ir).as_bytes());
        Some(self.hinted(start..self.hints.text.len()))
    }

    #[inline]
    fn next_number(&mut self) -> Spelling {
        self.next.value += 1;
        Spelling::Number(self.next.value - 1)
    }

    fn argument_name(&mut self) -> Spelling {
        let start = self.numbering.text.len();
        self.numbering.push_numbered("arg", self.next.argument);
        self.claim(start)
    }

    /// Mends a hint into a valid name as MLIR does, and claims it. An empty one gives a number.
    fn hinted(&mut self, hint: Range<usize>) -> Spelling {
        let hint = &self.hints.text[hint];
        if hint.is_empty() {
            return self.next_number();
        }
        let start = self.numbering.text.len();
        push_valid_name(&mut self.numbering.text, hint);
        self.claim(start)
    }

    /// Makes a name of the text from `start` on, with a suffix if it is taken.
    fn claim(&mut self, start: usize) -> Spelling {
        let stem_end = self.numbering.text.len();
        while self.is_taken(&self.numbering.text[start..]) {
            self.numbering.text.truncate(stem_end);
            self.numbering.push_numbered("_", self.next.conflict);
            self.next.conflict += 1;
        }
        let index = self.numbering.end_name();
        let hash = |&index: &u32| FxBuildHasher.hash_one(self.numbering.name(index));
        self.taken.insert_unique(hash(&index), index, hash);
        self.in_scope.push(index);
        Spelling::Named(index)
    }

    fn is_taken(&self, name: &[u8]) -> bool {
        self.taken.find(FxBuildHasher.hash_one(name), |&index| self.numbering.name(index) == name).is_some()
            || self.reserved.names.contains(name)
    }

    fn leave_scopes(&mut self, outer_names: usize) {
        for index in self.in_scope.drain(outer_names..) {
            let hash = FxBuildHasher.hash_one(self.numbering.name(index));
            if let Ok(entry) = self.taken.find_entry(hash, |&other| other == index) {
                entry.remove();
            }
        }
    }
}

/// The name of the first named location within `location`, outer ones first.
#[cold]
fn first_name_in(location: Location, cx: &Context) -> Option<Name> {
    let mut pending = vec![location];
    // Locations share their parts, so without this the walk could be exponential.
    let mut seen = FxHashSet::default();
    while let Some(next) = pending.pop() {
        match &*next.kind(cx) {
            LocationKind::Named { name, .. } => return Some(*name),
            _ if !seen.insert(next) => {}
            LocationKind::Unknown | LocationKind::File(_) => {}
            LocationKind::CallSite { callee, caller } => pending.extend([caller, callee]),
            LocationKind::Fused { locations, .. } => pending.extend(locations.iter().rev()),
        }
    }
    None
}
