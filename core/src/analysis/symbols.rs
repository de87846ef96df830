//! Finding symbols by name.

use rustc_hash::FxHashMap;

use crate::ir::{Analyses, Analysis, Ir, Name, Op, SymbolRefAttr, Text};
use crate::traits::SymbolTable;

/// The symbols that one [`SymbolTable`] op holds.
pub struct Symbols {
    by_name: FxHashMap<Name, Op>,
}

impl Analysis for Symbols {
    fn compute(table: Op, ir: &Ir) -> Symbols {
        let mut by_name = FxHashMap::default();
        for op in table.regions(ir).iter().flat_map(|region| region.ops(ir)) {
            if let Some(name) = op.symbol_name(ir) {
                by_name.entry(Name::new(ir, name)).or_insert(op);
            }
        }
        Symbols { by_name }
    }
}

impl Symbols {
    /// The symbol of that name.
    pub fn get(&self, name: Name) -> Option<Op> {
        self.by_name.get(&name).copied()
    }
}

impl Analyses {
    /// The symbol `name` in the table nearest to `from`.
    pub fn symbol(&mut self, from: Op, name: &Text, ir: &Ir) -> Option<Op> {
        self.get::<Symbols>(from.symbol_table(ir)?, ir).get(Name::new(ir, name))
    }

    /// The symbol that `reference` names, starting in the table nearest to `from`.
    pub fn resolve(&mut self, from: Op, reference: &SymbolRefAttr, ir: &Ir) -> Option<Op> {
        let mut path = std::iter::once(&reference.root).chain(&reference.nested);
        path.try_fold(from.symbol_table(ir)?, |table, &name| {
            table.has::<SymbolTable>(ir).then(|| self.get::<Symbols>(table, ir).get(name))?
        })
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
