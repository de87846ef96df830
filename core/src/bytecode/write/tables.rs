//! The tables of strings, dialects and the names of ops.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Encoder;
use super::bytes::{Pieces, PushNumber};
use super::properties::{Layout, write_layout};
use crate::bytecode::Versioned;
use crate::bytecode::format::{LAYOUTS_PREFIX, section};
use crate::ir::{Context, Ir, Name, Op, OpName};

/// The string 0 is kept free for the layouts.
pub(super) struct Strings {
    /// All strings, each with a null byte after it.
    data: Vec<u8>,
    /// By index, where each lies in `data`.
    ranges: Vec<Range<usize>>,
    indices: HashTable<usize>,
}

impl Strings {
    pub fn new() -> Strings {
        Strings { data: Vec::new(), ranges: vec![Range::default()], indices: HashTable::new() }
    }

    pub fn index(&mut self, string: &[u8]) -> u64 {
        let Strings { data, ranges, indices } = self;
        let hash = FxBuildHasher.hash_one(string);
        if let Some(&index) = indices.find(hash, |&index| data[ranges[index].clone()] == *string) {
            return index as u64;
        }
        let index = ranges.len();
        ranges.push(data.len()..data.len() + string.len());
        data.extend_from_slice(string);
        data.push(0);
        indices.insert_unique(hash, index, |&index| FxBuildHasher.hash_one(&data[ranges[index].clone()]));
        index as u64
    }

    pub fn into_section(mut self, first: &[u8]) -> Pieces<'static> {
        self.ranges[0] = 0..first.len();
        let mut head = Vec::new();
        head.push_count(self.ranges.len());
        for range in self.ranges.iter().rev() {
            head.push_count(range.len() + 1);
        }
        head.extend_from_slice(first);
        head.push(0);
        let mut section = Pieces::from(head);
        section.append(self.data.into());
        section
    }
}

pub(super) struct Dialects<'a> {
    names: Vec<&'a [u8]>,
    indices: FxHashMap<&'a [u8], u64>,
    /// Whether any dialect of the context has a version. Only then must the file list all that it uses.
    pub any_versioned: bool,
}

impl<'a> Dialects<'a> {
    pub const BUILTIN: u64 = 0;

    pub fn new(cx: &Context) -> Dialects<'a> {
        let any_versioned = cx.dialects().iter().any(|dialect| dialect.has::<dyn Versioned>());
        let mut dialects = Dialects { names: Vec::new(), indices: FxHashMap::default(), any_versioned };
        dialects.index(b"builtin");
        dialects
    }

    pub fn index(&mut self, name: &'a [u8]) -> u64 {
        *self.indices.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as u64 - 1
        })
    }
}

/// Items of a table in runs of one dialect: its index, a count, and the items.
#[derive(Default)]
pub(super) struct Runs {
    closed: Vec<u8>,
    dialect: u64,
    count: usize,
    open: Vec<u8>,
}

impl Runs {
    /// Adds an item, which is a number with a flag.
    #[inline]
    pub fn push(&mut self, dialect: u64, number: u64, flag: bool) {
        if dialect != self.dialect {
            self.close();
            self.dialect = dialect;
        }
        self.count += 1;
        self.open.push_flagged(number, flag);
    }

    fn close(&mut self) {
        if self.count > 0 {
            self.closed.push_number(self.dialect);
            self.closed.push_count(std::mem::take(&mut self.count));
            self.closed.append(&mut self.open);
        }
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.close();
        self.closed
    }
}

#[derive(Default)]
pub(super) struct OpNames<'a> {
    pub all: Vec<UsedName<'a>>,
    /// By the slot of each definition.
    registered: Vec<Option<usize>>,
    unregistered: FxHashMap<Name, usize>,
}

pub(super) struct UsedName<'a> {
    full_name: &'a [u8],
    is_registered: bool,
    /// There once an op has needed it.
    pub layout: Option<Layout>,
}

impl<'a> OpNames<'a> {
    #[inline]
    pub fn index(&mut self, op: Op, ir: &'a Ir) -> usize {
        let all = &mut self.all;
        let mut add = |full_name, is_registered| {
            all.push(UsedName { full_name, is_registered, layout: None });
            all.len() - 1
        };
        match op.kind(ir) {
            OpName::Registered(info) => {
                let slot = info.def.slot.get();
                if self.registered.len() <= slot {
                    self.registered.resize(slot + 1, None);
                }
                *self.registered[slot].get_or_insert_with(|| add(info.full_name.as_bytes(), true))
            }
            OpName::Unregistered(name) => {
                *self.unregistered.entry(name).or_insert_with(|| add(name.text(ir).as_bytes(), false))
            }
        }
    }

    /// The string that holds the layouts: their count, and each after the index of its op's name.
    pub fn layouts(&self, out: &mut Encoder<'a>) -> Vec<u8> {
        let used: Vec<_> =
            (0..).zip(&self.all).filter_map(|(index, name)| Some((index, name.layout.as_ref()?))).collect();
        out.bytes = LAYOUTS_PREFIX.to_vec();
        out.list(used, |out, (index, layout)| {
            out.unsigned(index);
            write_layout(layout, out);
        });
        std::mem::take(&mut out.bytes)
    }

    /// The dialects with their versions, and then the names of the ops. All else must have named its dialect by now.
    pub fn dialect_section(&self, out: &mut Encoder<'a>) -> Vec<u8> {
        let mut runs = Runs::default();
        for op in &self.all {
            let (dialect, name) = split_name(op.full_name);
            runs.push(out.dialects.index(dialect), out.strings.index(name), op.is_registered);
        }
        let mut bytes = Vec::new();
        bytes.push_count(out.dialects.names.len());
        for name in &out.dialects.names {
            let def = str::from_utf8(name).ok().and_then(|name| out.cx.dialect(name));
            let versioned = def.and_then(|def| def.interface::<dyn Versioned>());
            bytes.push_flagged(out.strings.index(name), versioned.is_some());
            if let Some(dialect) = versioned {
                let mut version = Vec::new();
                version.push_number(dialect.version());
                bytes.push(section::DIALECT_VERSION);
                bytes.push_count(version.len());
                bytes.append(&mut version);
            }
        }
        bytes.push_count(self.all.len());
        bytes.append(&mut runs.into_bytes());
        bytes
    }
}

/// The dialect's name and the rest. A name that has no rest is stored whole, as a dialect's.
fn split_name(full_name: &[u8]) -> (&[u8], &[u8]) {
    match full_name.iter().position(|&byte| byte == b'.') {
        Some(dot) if dot + 1 < full_name.len() => (&full_name[..dot], &full_name[dot + 1..]),
        _ => (full_name, &[]),
    }
}
