//! Gives every value and block the name that MLIR would print.
//!
//! The order is MLIR's, since it decides every number: a whole region first, then the regions within it, the last one
//! first. Each of those starts from the counters that the outer region ended with, so sibling regions reuse numbers. A
//! name is taken while its region or one within it is being named.

use std::hash::BuildHasher;
use std::io::Write;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::numbering::{Numbering, Spelling};
use crate::ir::{Analyses, Context, Ir, Location, LocationKind, Name, Op, Region, Value};
use crate::text::PrintOptions;
use crate::text::op::hooks::NameHints;

/// Takes the names that an op suggests for its results and for the arguments of its blocks.
///
/// A result without a name is counted to the named one before it, as in `%sizes:2`.
#[derive(Default)]
pub struct Names {
    text: Vec<u8>,
    hints: Vec<(Value, Range<usize>)>,
    analyses: Analyses,
}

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
    let mut namer = Namer {
        ir,
        generic,
        options,
        numbering: Numbering::new(root, ir),
        next: Counters::default(),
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
        if let Some(parent) = region.parent(ir).filter(|&parent| self.ask_hints(parent)) {
            for (value, hint) in std::mem::take(&mut self.hints.hints) {
                if value.defining_op(ir) != Some(parent) && value.region(ir) == Some(region) {
                    let spelling = self.located_name(value).unwrap_or_else(|| self.hinted(hint));
                    self.numbering.set(value, spelling);
                }
            }
        }
        for (number, block) in (0..).zip(region.blocks(ir)) {
            self.numbering.set_block(block, number);
            for &argument in block.arguments(ir) {
                if !matches!(self.numbering.value(argument), Spelling::Unknown) {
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

    #[inline]
    fn op(&mut self, op: Op, nested: &mut Vec<Region>) {
        nested.extend_from_slice(op.regions(self.ir));
        let results = op.results(self.ir);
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
        !self.hints.hints.is_empty()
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
        // Writing to a `Vec` can't fail.
        let _ = write!(self.numbering.text, "arg{}", self.next.argument);
        self.claim(start)
    }

    /// Mends a hint into a valid name as MLIR does, and claims it. An empty one gives a number.
    fn hinted(&mut self, hint: Range<usize>) -> Spelling {
        let hint = &self.hints.text[hint];
        let Some(first) = hint.first() else { return self.next_number() };
        let text = &mut self.numbering.text;
        let start = text.len();
        if first.is_ascii_digit() {
            text.push(b'_');
        }
        for &byte in hint {
            match byte {
                b'$' | b'.' | b'_' | b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => text.push(byte),
                b' ' => text.push(b'_'),
                _ => text.extend_from_slice(format!("{byte:X}").as_bytes()),
            }
        }
        self.claim(start)
    }

    /// Makes a name of the text from `start` on, with a suffix if it is taken.
    fn claim(&mut self, start: usize) -> Spelling {
        let stem_end = self.numbering.text.len();
        while self.is_taken(&self.numbering.text[start..]) {
            self.numbering.text.truncate(stem_end);
            // Writing to a `Vec` can't fail.
            let _ = write!(self.numbering.text, "_{}", self.next.conflict);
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
