//! The names of the values and blocks of one print. The `namer` fills them in before anything is written, since a value
//! may be used above its definition, and so that several threads can print at once.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Ir, Op, Value};

/// An op is a small part of its `Ir` if that has this many times more values than the op has ops.
const SMALL_PART: usize = 256;

/// How a value is spelled.
#[derive(Clone, Copy, Default)]
pub(super) enum Spelling {
    #[default]
    Unknown,
    /// `%7`
    Number(u32),
    /// An index into the names.
    Named(u32),
    /// An index into the members of groups.
    Member(u32),
}

/// One of several results that share a name, as in `%sizes#1`.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) group: Spelling,
    pub(super) position: u32,
    pub(super) size: u32,
}

pub(super) struct Numbering {
    values: Table<Spelling>,
    blocks: Table<Option<u32>>,
    /// For the blocks that are not just `^bb` and their number, an index into the names.
    block_names: FxHashMap<Block, u32>,
    /// The ops without results, if comments have to name them.
    ops: FxHashMap<Op, Spelling>,
    members: Vec<Member>,
    /// All names, one after another.
    pub(super) text: Vec<u8>,
    /// Where each name ends in `text`.
    ends: Vec<usize>,
}

impl Numbering {
    /// An empty numbering for what is within `root`.
    pub(super) fn new(root: Op, ir: &Ir) -> Numbering {
        let is_small_part = root.walk(ir).nth((ir.value_count() + ir.block_count()) / SMALL_PART).is_none();
        Numbering {
            values: Table::new(if is_small_part { 0 } else { ir.value_count() }),
            blocks: Table::new(if is_small_part { 0 } else { ir.block_count() }),
            block_names: FxHashMap::default(),
            ops: FxHashMap::default(),
            members: Vec::new(),
            text: Vec::new(),
            ends: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn value(&self, value: Value) -> Spelling {
        self.values.get(value.index())
    }

    #[inline]
    pub(super) fn has(&self, value: Value) -> bool {
        !matches!(self.value(value), Spelling::Unknown)
    }

    pub(super) fn member(&self, index: u32) -> Member {
        self.members[index as usize]
    }

    pub(super) fn name(&self, index: u32) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[index as usize]]
    }

    pub(super) fn op(&self, op: Op) -> Spelling {
        self.ops.get(&op).copied().unwrap_or_default()
    }

    pub(super) fn block(&self, block: Block) -> Option<u32> {
        self.blocks.get(block.index())
    }

    #[inline]
    pub(super) fn block_name(&self, block: Block) -> Option<&[u8]> {
        self.block_names.get(&block).map(|&index| self.name(index))
    }

    pub(super) fn set_block_name(&mut self, block: Block, name: &[u8]) {
        let index = self.add_name(name);
        self.block_names.insert(block, index);
    }

    pub(super) fn add_name(&mut self, name: &[u8]) -> u32 {
        self.text.extend_from_slice(name);
        self.end_name()
    }

    #[inline]
    pub(super) fn set(&mut self, value: Value, spelling: Spelling) {
        self.values.set(value.index(), spelling);
    }

    /// Gives `values` one name to share.
    #[inline]
    pub(super) fn set_group(&mut self, values: &[Value], group: Spelling) {
        if let [only] = values {
            return self.set(*only, group);
        }
        for (position, &value) in (0..).zip(values) {
            self.set(value, Spelling::Member(self.members.len() as u32));
            self.members.push(Member { group, position, size: values.len() as u32 });
        }
    }

    pub(super) fn set_op(&mut self, op: Op, spelling: Spelling) {
        self.ops.insert(op, spelling);
    }

    pub(super) fn set_block(&mut self, block: Block, number: u32) {
        self.blocks.set(block.index(), Some(number));
    }

    /// Adds `prefix` and `number` to `text`.
    pub(super) fn push_numbered(&mut self, prefix: &str, number: u32) {
        self.text.extend_from_slice(prefix.as_bytes());
        self.text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    /// Makes a name of what was added to `text` since the last one, and gives its index.
    pub(super) fn end_name(&mut self) -> u32 {
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }
}

/// Appends `wanted` to `text`, with what no name may have spelled out as MLIR does.
pub(super) fn push_valid_name(text: &mut Vec<u8>, wanted: &[u8]) {
    if wanted.first().is_none_or(u8::is_ascii_digit) {
        text.push(b'_');
    }
    for &byte in wanted {
        match byte {
            b'$' | b'.' | b'_' | b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => text.push(byte),
            b' ' => text.push(b'_'),
            _ => text.extend_from_slice(format!("{byte:X}").as_bytes()),
        }
    }
}

/// A map from the indices of handles. Printing a small part of an `Ir` must not cost a slot for each handle in it.
struct Table<T> {
    dense: Vec<T>,
    /// For the indices beyond `dense`.
    sparse: FxHashMap<usize, T>,
}

impl<T: Copy + Default> Table<T> {
    fn new(dense_len: usize) -> Table<T> {
        Table { dense: vec![T::default(); dense_len], sparse: FxHashMap::default() }
    }

    #[inline]
    fn get(&self, index: usize) -> T {
        match self.dense.get(index) {
            Some(&entry) => entry,
            None => self.sparse.get(&index).copied().unwrap_or_default(),
        }
    }

    #[inline]
    fn set(&mut self, index: usize, entry: T) {
        match self.dense.get_mut(index) {
            Some(slot) => *slot = entry,
            None => _ = self.sparse.insert(index, entry),
        }
    }
}
