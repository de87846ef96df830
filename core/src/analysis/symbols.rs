//! Finding symbols by name.
//!
//! A table is hashed when it is first asked, and holds no copy of the names: those are read from the ops.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::ir::{Analyses, Analysis, Ir, Op, SymbolRefAttr, Text};
use crate::traits::SymbolTable;

/// The symbols that one [`SymbolTable`] op holds.
#[derive(Debug)]
pub struct Symbols {
    /// Each symbol with the hash of its name.
    by_name: HashTable<(u64, Op)>,
}

impl Analysis for Symbols {
    fn compute(table: Op, ir: &Ir) -> Symbols {
        let mut symbols = Symbols { by_name: HashTable::new() };
        for op in table.children(ir) {
            if let Some(name) = op.symbol_name(ir).filter(|name| symbols.get(name, ir).is_none()) {
                let hash = FxBuildHasher.hash_one(name.as_bytes());
                symbols.by_name.insert_unique(hash, (hash, op), |&(hash, _)| hash);
            }
        }
        symbols
    }
}

impl Symbols {
    /// The symbol of that name.
    pub fn get(&self, name: &Text, ir: &Ir) -> Option<Op> {
        let hash = FxBuildHasher.hash_one(name.as_bytes());
        let found = self.by_name.find(hash, |&(other, op)| other == hash && op.symbol_name(ir) == Some(name));
        found.map(|&(_, op)| op)
    }
}

impl Analyses {
    /// The symbol `name` in the table nearest to `from`.
    pub fn symbol(&mut self, from: Op, name: &Text, ir: &Ir) -> Option<Op> {
        self.get::<Symbols>(from.symbol_table(ir)?, ir).get(name, ir)
    }

    /// The symbol that `reference` names, starting in the table nearest to `from`.
    pub fn resolve(&mut self, from: Op, reference: &SymbolRefAttr, ir: &Ir) -> Option<Op> {
        let mut found = from.symbol_table(ir)?;
        for &name in std::iter::once(&reference.root).chain(&reference.nested) {
            if !found.has::<SymbolTable>(ir) {
                return None;
            }
            found = self.get::<Symbols>(found, ir).get(name.text(ir), ir)?;
        }
        Some(found)
    }
}

impl Op {
    /// The nearest symbol table, from this op outwards. An op of an unknown dialect with one region may be a
    /// table itself, so there is no answer past one.
    pub fn symbol_table(self, ir: &Ir) -> Option<Op> {
        let outwards = std::iter::once(self).chain(self.ancestors(ir));
        outwards.take_while(|op| !op.may_be_unknown_symbol_table(ir)).find(|op| op.has::<SymbolTable>(ir))
    }

    pub(crate) fn may_be_unknown_symbol_table(self, ir: &Ir) -> bool {
        self.regions(ir).len() == 1 && self.dialect(ir).is_none()
    }
}
