//! Gives every value and block the name that MLIR would print.

use std::hash::BuildHasher;
use std::io::Write;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::ir::{Analyses, Block, Ir, Op, Region, Value};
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

/// How a value is spelled, packed into 32 bits by [`Numbering`].
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Unknown,
    /// `%7`
    Number(u32),
    /// `%arg7`
    Argument(u32),
    /// An index into the names.
    Named(u32),
    /// An index into the members of groups.
    Member(u32),
}

/// One of several results that share a name.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) group: Spelling,
    pub(super) position: u32,
    pub(super) size: u32,
}

pub(super) struct Numbering {
    /// By value; 0 for none.
    values: Vec<u32>,
    /// By block, one more than its number.
    blocks: Vec<u32>,
    members: Vec<Member>,
    text: Vec<u8>,
    /// Where each name ends in `text`.
    ends: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

impl Numbering {
    /// Numbers `root` and all within it. The generic form takes no hints and repeats no number.
    pub(super) fn new(root: Op, ir: &Ir, generic: bool) -> Numbering {
        let (values, blocks) = (vec![0; ir.value_count()], vec![0; ir.block_count()]);
        let numbering = Numbering { values, blocks, members: Vec::new(), text: Vec::new(), ends: Vec::new() };
        let mut namer = Namer {
            ir,
            generic,
            numbering,
            next: Counters::default(),
            hints: Names::default(),
            taken: HashTable::new(),
            in_scope: Vec::new(),
            hints_like_arguments: false,
        };
        let mut nested = Vec::new();
        namer.op(root, &mut nested);
        let mut pending: Vec<(Region, Counters, usize)> = Vec::new();
        loop {
            pending.extend(nested.drain(..).map(|region| (region, namer.next, namer.in_scope.len())));
            let Some((region, counters, outer_names)) = pending.pop() else { return namer.numbering };
            if !generic {
                namer.next = counters;
            }
            namer.leave_scopes(outer_names);
            namer.region(region, &mut nested);
        }
    }

    #[inline]
    pub(super) fn value(&self, value: Value) -> Spelling {
        let Some(packed) = self.values[value.index()].checked_sub(1) else { return Spelling::Unknown };
        match packed & 3 {
            0 => Spelling::Number(packed >> 2),
            1 => Spelling::Argument(packed >> 2),
            2 => Spelling::Named(packed >> 2),
            _ => Spelling::Member(packed >> 2),
        }
    }

    pub(super) fn member(&self, index: u32) -> Member {
        self.members[index as usize]
    }

    pub(super) fn name(&self, index: u32) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[index as usize]]
    }

    pub(super) fn block(&self, block: Block) -> Option<u32> {
        self.blocks[block.index()].checked_sub(1)
    }

    #[inline]
    fn set(&mut self, value: Value, spelling: Spelling) {
        self.values[value.index()] = match spelling {
            Spelling::Unknown => 0,
            Spelling::Number(number) => (number << 2) + 1,
            Spelling::Argument(number) => (number << 2) + 2,
            Spelling::Named(index) => (index << 2) + 3,
            Spelling::Member(index) => (index << 2) + 4,
        };
    }
}

struct Namer<'a> {
    ir: &'a Ir,
    generic: bool,
    numbering: Numbering,
    next: Counters,
    hints: Names,
    /// The names of the enclosing regions, as a set and as a stack.
    taken: HashTable<u32>,
    in_scope: Vec<u32>,
    /// Whether some hint was `arg` and a number; until then such names need no look-up.
    hints_like_arguments: bool,
}

impl Namer<'_> {
    fn region(&mut self, region: Region, nested: &mut Vec<Region>) {
        let ir = self.ir;
        if let Some(parent) = region.parent(ir).filter(|&parent| self.ask_hints(parent)) {
            for (value, range) in std::mem::take(&mut self.hints.hints) {
                if value.defining_op(ir) != Some(parent) && value.region(ir) == Some(region) {
                    let spelling = self.hinted(range);
                    self.numbering.set(value, spelling);
                }
            }
        }
        for (number, block) in (1..).zip(region.blocks(ir)) {
            self.numbering.blocks[block.index()] = number;
            for &argument in block.arguments(ir) {
                if matches!(self.numbering.value(argument), Spelling::Unknown) {
                    let spelling = if number == 1 { self.next_argument() } else { self.next_number() };
                    self.numbering.set(argument, spelling);
                }
            }
            block.ops(ir).for_each(|op| self.op(op, nested));
        }
    }

    #[inline]
    fn op(&mut self, op: Op, nested: &mut Vec<Region>) {
        nested.extend_from_slice(op.regions(self.ir));
        let results = op.results(self.ir);
        let Some(first) = results.first() else { return };
        if !self.ask_hints(op) {
            let spelling = self.next_number();
            return self.group(results, spelling);
        }
        let mut starts = smallvec::SmallVec::<[(usize, Spelling); 2]>::new();
        for at in 0..self.hints.hints.len() {
            let (value, range) = self.hints.hints[at].clone();
            let position = value.index().wrapping_sub(first.index());
            if position < results.len() && starts.iter().all(|&(start, _)| start != position) {
                starts.push((position, self.hinted(range)));
            }
        }
        starts.sort_by_key(|&(start, _)| start);
        if starts.first().is_none_or(|&(start, _)| start > 0) {
            starts.insert(0, (0, self.next_number()));
        }
        for (at, &(start, spelling)) in starts.iter().enumerate() {
            let end = starts.get(at + 1).map_or(results.len(), |&(next, _)| next);
            self.group(&results[start..end], spelling);
        }
    }

    #[inline]
    fn group(&mut self, values: &[Value], group: Spelling) {
        if let [only] = values {
            return self.numbering.set(*only, group);
        }
        for (position, &value) in (0..).zip(values) {
            self.numbering.set(value, Spelling::Member(self.numbering.members.len() as u32));
            self.numbering.members.push(Member { group, position, size: values.len() as u32 });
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
            if let Some((hint, &first)) =
                field.hint.and_then(|hint| Some((hint, op.__results(self.ir, index).first()?)))
            {
                self.hints.set(first, hint);
            }
        }
        !self.hints.hints.is_empty()
    }

    #[inline]
    fn next_number(&mut self) -> Spelling {
        self.next.value += 1;
        Spelling::Number(self.next.value - 1)
    }

    fn next_argument(&mut self) -> Spelling {
        let number = self.next.argument;
        let spelling = if self.hints_like_arguments {
            let start = self.numbering.text.len();
            self.numbering.text.extend_from_slice(format!("arg{number}").as_bytes());
            self.claim(start)
        } else {
            Spelling::Argument(number)
        };
        self.next.argument += 1;
        spelling
    }

    fn hinted(&mut self, hint: Range<usize>) -> Spelling {
        let (hint, text) = (&self.hints.text[hint], &mut self.numbering.text);
        let Some(first) = hint.first() else { return self.next_number() };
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
        self.hints_like_arguments |= argument_number(&text[start..]).is_some();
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
        let (index, numbering) = (self.numbering.ends.len() as u32, &mut self.numbering);
        numbering.ends.push(numbering.text.len());
        let hash = |&index: &u32| FxBuildHasher.hash_one(numbering.name(index));
        self.taken.insert_unique(hash(&index), index, hash);
        self.in_scope.push(index);
        Spelling::Named(index)
    }

    fn is_taken(&self, name: &[u8]) -> bool {
        argument_number(name).is_some_and(|number| number < self.next.argument)
            || self
                .taken
                .find(FxBuildHasher.hash_one(name), |&index| self.numbering.name(index) == name)
                .is_some()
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

fn argument_number(name: &[u8]) -> Option<u32> {
    std::str::from_utf8(name.strip_prefix(b"arg")?).ok()?.parse().ok()
}
