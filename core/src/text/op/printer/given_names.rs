//! Spells the values that have given names, before the `namer` numbers the others.
//!
//! A name is changed only where the text would not read back with it. So this goes through the ops in the order of the
//! text and keeps the parser's scopes: a name is taken from its value's definition, or from a use above that, to the end
//! of the value's region. Text that was read with its names therefore keeps every one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbering::{Numbering, Spelling, push_valid_name};
use crate::ir::{Block, Ir, Op, Region, Value};

/// What the names of the other values have to avoid.
#[derive(Default)]
pub(super) struct Reserved {
    pub names: FxHashSet<Vec<u8>>,
    /// One more than the greatest name that is a number.
    pub first_number: u32,
}

enum Event {
    Op(Op),
    /// The results of an op are defined after its regions.
    Results(Op),
    Block(Block),
    EndOf(Region),
}

pub(super) fn spell(root: Op, ir: &Ir, numbering: &mut Numbering) -> Reserved {
    let mut speller = Speller {
        ir,
        numbering,
        reserved: Reserved::default(),
        in_scope: FxHashSet::default(),
        by_region: FxHashMap::default(),
        suffixes: FxHashMap::default(),
    };
    for op in root.walk(ir) {
        let arguments = op.blocks(ir).flat_map(|block| block.arguments(ir));
        for name in op.results(ir).iter().chain(arguments).filter_map(|value| value.given_name(ir)) {
            speller.reserved.add(valid(name));
        }
    }
    let mut pending = vec![Event::Op(root)];
    while let Some(event) = pending.pop() {
        let start = pending.len();
        match event {
            Event::Op(op) => {
                op.operands(ir).iter().for_each(|&operand| speller.meet(operand));
                for &region in op.regions(ir) {
                    pending.extend(region.blocks(ir).map(Event::Block));
                    pending.push(Event::EndOf(region));
                }
                pending.push(Event::Results(op));
            }
            Event::Results(op) => speller.results(op),
            Event::Block(block) => {
                block.arguments(ir).iter().for_each(|&argument| speller.meet(argument));
                pending.extend(block.ops(ir).map(Event::Op));
            }
            Event::EndOf(region) => speller.leave(region),
        }
        pending[start..].reverse();
    }
    speller.reserved
}

/// A given name as the text can have it. Unlike a hint, it may be a number.
pub(super) fn valid(name: &str) -> Vec<u8> {
    if number(name.as_bytes()).is_some() {
        return name.into();
    }
    let mut text = Vec::new();
    push_valid_name(&mut text, name.as_bytes());
    text
}

/// The number that `name` is, if counting on from it leaves room for all other values.
fn number(name: &[u8]) -> Option<u32> {
    let digits = std::str::from_utf8(name).ok().filter(|_| name.iter().all(u8::is_ascii_digit))?;
    digits.parse().ok().filter(|&number| number < u32::MAX / 4)
}

impl Reserved {
    fn add(&mut self, name: Vec<u8>) {
        self.first_number = self.first_number.max(number(&name).map_or(0, |number| number + 1));
        self.names.insert(name);
    }
}

struct Speller<'a> {
    ir: &'a Ir,
    numbering: &'a mut Numbering,
    reserved: Reserved,
    in_scope: FxHashSet<Vec<u8>>,
    /// The names in scope, by the region of their values.
    by_region: FxHashMap<Option<Region>, Vec<Vec<u8>>>,
    /// The last suffix that each name has got.
    suffixes: FxHashMap<Vec<u8>, u32>,
}

impl Speller<'_> {
    /// Spells `value` where the text first has it.
    fn meet(&mut self, value: Value) {
        if self.numbering.has(value) {
            return;
        }
        match value.defining_op(self.ir) {
            Some(op) => self.results(op),
            None => self.group(&[value]),
        }
    }

    /// A result without a name is counted to the named one before it. Those before the first are left to the namer.
    fn results(&mut self, op: Op) {
        let ir = self.ir;
        for group in op.results(ir).chunk_by(|_, next| next.given_name(ir).is_none()) {
            if !self.numbering.has(group[0]) {
                self.group(group);
            }
        }
    }

    fn group(&mut self, values: &[Value]) {
        let Some(given) = values[0].given_name(self.ir) else { return };
        let mut name = valid(given);
        if self.in_scope.contains(&name) {
            name = self.fresh(&name);
        }
        let index = self.numbering.add_name(&name);
        self.numbering.set_group(values, Spelling::Named(index));
        self.in_scope.insert(name.clone());
        self.by_region.entry(values[0].region(self.ir)).or_default().push(name);
    }

    /// A name like `taken` that no value has.
    fn fresh(&mut self, taken: &[u8]) -> Vec<u8> {
        loop {
            let suffix = self.suffixes.entry(taken.to_vec()).or_default();
            *suffix += 1;
            let name = match number(taken) {
                Some(_) => self.reserved.first_number.to_string().into_bytes(),
                None => [taken, format!("_{suffix}").as_bytes()].concat(),
            };
            if !self.reserved.names.contains(&name) {
                self.reserved.add(name.clone());
                return name;
            }
        }
    }

    fn leave(&mut self, region: Region) {
        for name in self.by_region.remove(&Some(region)).unwrap_or_default() {
            self.in_scope.remove(&name);
        }
    }
}
