//! Erasing symbols that nothing live refers to.
//!
//! It marks and sweeps. The roots are the members of a table that may not go, and a live op marks each symbol that
//! it names: in an attribute or a type, at any depth, and even in the text of an unregistered one. In doubt a symbol
//! stays.

use rustc_hash::FxHashSet;

use super::{Pass, Statistic};
use crate::analysis::{Loops, PostDominance, Symbols};
use crate::interfaces::{Symbol, Visibility};
use crate::ir::{Analyses, Dyn, Ir, Nested, Op, Result, SymbolRefAttr};
use crate::pass;
use crate::symbols::references_in;
use crate::traits::SymbolTable;

/// Erases the private symbols that no public one refers to, directly or through others.
#[pass(name = "symbol-dce", isolated, keeps = [Loops, PostDominance])]
#[derive(Debug)]
#[non_exhaustive]
pub struct SymbolDce {
    /// Symbols that nothing live referred to.
    #[statistic]
    erased_symbols: Statistic,
}

impl Pass for SymbolDce {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        if !root.has::<SymbolTable>(ir) {
            return Err(root.error(ir, "is not a symbol table, so it has no symbols to erase"));
        }
        let mut liveness = Liveness::default();
        liveness.enter(root, root.parent(ir).is_none() || is_private(root, ir), ir);
        while let Some((op, table)) = liveness.pending.pop() {
            liveness.scan(op, table, ir);
        }
        let is_dead = |op: Op| {
            as_symbol(op, ir).is_some()
                && op != root
                && op.parent(ir).is_some_and(|parent| parent.has::<SymbolTable>(ir))
                && !liveness.live.contains(&op)
        };
        let dead: Vec<Op> = root.walk_if(ir, |op| !is_dead(op)).filter(|&op| is_dead(op)).collect();
        self.erased_symbols.add(dead.len());
        ir.erase_together(&dead, &[])
    }
}

/// An op whose name is optional is a symbol only if it has one.
fn as_symbol(op: Op, ir: &Ir) -> Option<Dyn<dyn Symbol>> {
    op.interface::<dyn Symbol>(ir).filter(|_| op.symbol_name(ir).is_some())
}

/// Whether nothing outside its own table can name it.
fn is_private(op: Op, ir: &Ir) -> bool {
    as_symbol(op, ir).is_none() || op.symbol_visibility(ir) == Visibility::Private
}

#[derive(Clone, Copy)]
struct Table {
    op: Op,
    /// Whether all that can name its symbols lies within the op that the pass runs on.
    is_hidden: bool,
}

#[derive(Default)]
struct Liveness {
    live: FxHashSet<Op>,
    /// Live ops that are not scanned yet, each with the table that holds it.
    pending: Vec<(Op, Table)>,
    /// The types and attributes that were searched for the symbols of a table.
    searched: FxHashSet<(Op, Nested)>,
    analyses: Analyses,
}

impl Liveness {
    /// Marks what is live in a table whether or not anything refers to it.
    fn enter(&mut self, op: Op, is_hidden: bool, ir: &Ir) {
        let table = Table { op, is_hidden };
        self.search_arguments(op, table, ir);
        for member in op.children(ir) {
            let may_go = as_symbol(member, ir).is_some_and(|symbol| {
                (is_hidden || is_private(member, ir)) && symbol.is_discardable(ir) && !member.is_used(ir)
            });
            if !may_go {
                self.mark(member, table);
            }
        }
    }

    fn mark(&mut self, op: Op, table: Table) {
        if self.live.insert(op) {
            self.pending.push((op, table));
        }
    }

    /// An unregistered op may be a table itself. To take its references for the outer table's keeps more, never less.
    fn scan(&mut self, live: Op, table: Table, ir: &Ir) {
        for op in live.walk_if(ir, |op| !op.has::<SymbolTable>(ir)) {
            if op.has::<SymbolTable>(ir) {
                self.enter(op, table.is_hidden || is_private(op, ir), ir);
            }
            let discardable = op.discardable_attrs(ir).iter().map(|attr| attr.value);
            for attr in op.inherent_slots(ir).iter().flatten().copied().chain(discardable) {
                self.search(attr.into(), table, ir);
            }
            for ty in op.operand_types(ir).chain(op.result_types(ir)) {
                self.search(ty.into(), table, ir);
            }
            self.search_arguments(op, table, ir);
        }
    }

    fn search_arguments(&mut self, op: Op, table: Table, ir: &Ir) {
        for ty in op.blocks(ir).flat_map(|block| block.argument_types(ir)) {
            self.search(ty.into(), table, ir);
        }
    }

    /// Follows each reference in `whole`.
    fn search(&mut self, whole: Nested, table: Table, ir: &Ir) {
        if !self.searched.insert((table.op, whole)) {
            return;
        }
        let mut pending = vec![whole];
        while let Some(part) = pending.pop() {
            for reference in references_in(part, ir) {
                self.follow(&reference, table, ir);
            }
            pending.extend(
                part.children(ir).into_iter().filter(|&child| self.searched.insert((table.op, child))),
            );
        }
    }

    /// Marks every symbol on the path, if all of it resolves.
    fn follow(&mut self, reference: &SymbolRefAttr, mut table: Table, ir: &Ir) {
        let mut path = Vec::new();
        for &name in std::iter::once(&reference.root).chain(&reference.nested) {
            let symbols = table.op.has::<SymbolTable>(ir).then(|| self.analyses.get::<Symbols>(table.op, ir));
            let Some(op) = symbols.and_then(|symbols| symbols.get(name.text(ir), ir)) else { return };
            path.push((op, table));
            table = Table { op, is_hidden: table.is_hidden || is_private(op, ir) };
        }
        for (op, table) in path {
            self.mark(op, table);
        }
    }
}
