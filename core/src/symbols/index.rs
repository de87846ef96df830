//! The symbols within an op, each with the ops that refer to it.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::references::References;
use crate::interfaces::{Symbol, Visibility};
use crate::ir::{Analysis, Ir, Name, Op, SymbolRefAttr};
use crate::traits::SymbolTable;

/// The symbols of all tables within an op, each with the ops that refer to it.
///
/// Making it takes one walk. After that, each call takes time for the uses of its own symbol alone. It follows the
/// changes that are made through it, and notices erased ops; tell it of new ones with [`SymbolIndex::add_uses`].
///
/// ```
/// use odessa::prelude::*;
/// use odessa::symbols::SymbolIndex;
///
/// let mut ir = Ir::new(&Context::new());
/// let module = ir.parse("module @old {}  module attributes {my.link = [@old]} {}")?;
/// let mut symbols = SymbolIndex::new(*module, &ir);
/// let old = symbols.get(*module, "old", &ir).unwrap();
/// assert_eq!(symbols.users(old, &ir).len(), 1);
/// symbols.rename(old, "new", &mut ir)?;
/// assert!(module.display(&ir).to_string().contains("my.link = [@new]"));
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct SymbolIndex {
    root: Op,
    pub(super) names: Names,
    /// By symbol, an op for each reference to it, or through it.
    pub(super) users: FxHashMap<Op, Vec<Op>>,
    pub(super) references: References,
    /// By table and name, the last suffix that was tried to make a fresh name of it.
    pub(super) suffixes: FxHashMap<(Op, Name), usize>,
}

/// The symbols by their table and name.
#[derive(Debug, Default)]
pub(super) struct Names(pub(super) FxHashMap<(Op, Name), Op>);

impl Names {
    pub(super) fn get(&self, table: Op, name: Name, ir: &Ir) -> Option<Op> {
        self.0.get(&(table, name)).copied().filter(|symbol| !symbol.is_erased(ir))
    }

    /// The symbol for each name of `reference`, as far as there is one.
    pub(super) fn path(&self, mut table: Op, reference: &SymbolRefAttr, ir: &Ir) -> SmallVec<[Op; 2]> {
        let step = |name| {
            table = self.get(table, name, ir)?;
            Some(table)
        };
        reference.names().map_while(step).collect()
    }
}

impl Analysis for SymbolIndex {
    fn compute(root: Op, ir: &Ir) -> SymbolIndex {
        SymbolIndex::new(root, ir)
    }
}

impl SymbolIndex {
    /// The index of `root` and all within it.
    pub fn new(root: Op, ir: &Ir) -> SymbolIndex {
        let mut index = SymbolIndex {
            root,
            names: Names::default(),
            users: FxHashMap::default(),
            references: References::default(),
            suffixes: FxHashMap::default(),
        };
        index.add_uses(root, ir);
        index
    }

    /// Learns of `new` and all within it: the references that they hold, and the symbols of the tables among them.
    pub fn add_uses(&mut self, new: Op, ir: &Ir) {
        let tables: Vec<Op> = new.walk(ir).filter(|op| op.has::<SymbolTable>(ir)).collect();
        for &table in &tables {
            for member in table.children(ir) {
                let Some(name) = member.symbol_name(ir) else { continue };
                self.names.0.insert((table, Name::new(ir, name)), member);
            }
        }
        let outermost = self.table_around(new, ir).map(|table| (table, new));
        let members = tables.iter().flat_map(|&table| table.children(ir).map(move |member| (table, member)));
        for (table, member) in outermost.into_iter().chain(members) {
            for op in member.walk_if(ir, |op| !op.has::<SymbolTable>(ir)) {
                self.references.for_each(op, ir, |reference| {
                    for symbol in self.names.path(table, reference, ir) {
                        self.users.entry(symbol).or_default().push(op);
                    }
                });
            }
        }
    }

    /// The symbol `name` of `table`.
    pub fn get(&self, table: Op, name: impl AsRef<[u8]>, ir: &Ir) -> Option<Op> {
        self.names.get(table, Name::new(ir, name), ir)
    }

    /// The symbol that `reference` names where `user` holds it.
    pub fn resolve(&self, user: Op, reference: &SymbolRefAttr, ir: &Ir) -> Option<Op> {
        let path = self.names.path(self.table_around(user, ir)?, reference, ir);
        path.get(reference.nested.len()).copied()
    }

    /// The ops that refer to `symbol`, or to something in it, each once.
    pub fn users(&self, symbol: Op, ir: &Ir) -> Vec<Op> {
        let mut seen = FxHashSet::default();
        let listed = self.users.get(&symbol).into_iter().flatten().copied();
        listed.filter(|&user| !user.is_erased(ir) && seen.insert(user)).collect()
    }

    /// Whether nothing outside the root can refer to `symbol`, so that it may go with its last user.
    pub fn knows_all_users(&self, symbol: Op, ir: &Ir) -> bool {
        let hides_its_members = |table: Op| {
            table.parent(ir).is_none()
                || table.symbol_name(ir).is_none()
                || table.symbol_visibility(ir) == Visibility::Private
        };
        symbol != self.root
            && !symbol.is_used(ir)
            && symbol.parent(ir).is_some_and(|parent| parent.has::<SymbolTable>(ir))
            && symbol.interface::<dyn Symbol>(ir).is_some_and(|symbol| symbol.is_discardable(ir))
            && (symbol.symbol_visibility(ir) != Visibility::Nested
                || self.ancestors(symbol, ir).any(hides_its_members))
    }

    /// How many references to `symbol` there were when it last looked.
    pub(crate) fn reference_count(&self, symbol: Op) -> usize {
        self.users.get(&symbol).map_or(0, Vec::len)
    }

    /// Calls `found` with the symbol of each reference that `op` holds, as seen from `table`. Says whether it holds any.
    pub(crate) fn for_each_used(&mut self, op: Op, table: Op, ir: &Ir, mut found: impl FnMut(Op)) -> bool {
        let mut holds_any = false;
        self.references.for_each(op, ir, |reference| {
            holds_any = true;
            self.names.path(table, reference, ir).into_iter().for_each(&mut found);
        });
        holds_any
    }

    /// The table in which the references of `op` are looked up. The root has only its own.
    pub(crate) fn table_around(&self, op: Op, ir: &Ir) -> Option<Op> {
        let itself = (op == self.root).then_some(op);
        self.ancestors(op, ir).chain(itself).find(|outer| outer.has::<SymbolTable>(ir))
    }

    /// Those of `op`, up to the root.
    fn ancestors(&self, op: Op, ir: &Ir) -> impl Iterator<Item = Op> {
        let parent = |op: &Op| op.parent(ir).filter(|_| *op != self.root);
        std::iter::successors(parent(&op), parent)
    }
}
