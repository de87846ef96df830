//! The definition of a dialect.

use std::sync::OnceLock;

use super::{DataDef, DataInterface, Hook, OpDef, Place, Slot, Trait, TraitTable, TraitUse};
use crate::ir::registry::Registry;

/// A struct that stands for a dialect. `#[dialect]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a dialect",
    label = "not a dialect",
    note = "declare one with `#[dialect(name = \"…\")] pub struct {Self};`"
)]
pub trait Dialect: 'static {
    /// Its name, for checks that run while a crate builds.
    #[doc(hidden)]
    const __NAME: &'static str = "";

    /// The definition.
    fn def() -> &'static DialectDef;
}

/// What `#[dialect]` declares.
pub struct DialectDef {
    /// The prefix of its ops, types and attributes.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Where it is declared.
    pub place: Place,
    /// The dialects that are loaded with it.
    pub depends: &'static [fn() -> &'static DialectDef],
    /// Whether ops with its prefix may be unregistered.
    pub allows_unknown_ops: bool,
    /// Whether types and attributes with its prefix that it doesn't declare are kept as text.
    pub allows_unknown_data: bool,
    /// Whether a context leaves it out, if it loads another dialect of its name.
    pub gives_way: bool,
    /// Its interfaces.
    pub traits: &'static [TraitUse],
    /// The unit struct, which implements the interfaces.
    #[doc(hidden)]
    pub instance: Hook,
    #[doc(hidden)]
    pub slot: Slot,
    #[doc(hidden)]
    pub table: OnceLock<TraitTable>,
}

impl DialectDef {
    #[doc(hidden)]
    pub const fn named(name: &'static str) -> DialectDef {
        DialectDef {
            name,
            doc: "",
            place: Place::NOWHERE,
            depends: &[],
            allows_unknown_ops: false,
            allows_unknown_data: false,
            gives_way: false,
            traits: &[],
            instance: &(),
            slot: Slot::unset(),
            table: OnceLock::new(),
        }
    }

    /// Its ops, sorted by name.
    pub fn ops(&self) -> &'static [&'static OpDef] {
        &Registry::global().contents(self).ops
    }

    /// Its types, sorted by name.
    pub fn types(&self) -> &'static [&'static DataDef] {
        &Registry::global().contents(self).types
    }

    /// Its attributes, sorted by name.
    pub fn attributes(&self) -> &'static [&'static DataDef] {
        &Registry::global().contents(self).attributes
    }

    /// Whether it lists the trait or interface `T`.
    pub fn has<T: Trait + ?Sized>(&self) -> bool {
        self.trait_table().get(T::def()).is_some()
    }

    /// The dialect behind the interface `I`, if it lists that.
    pub fn interface<I: DataInterface + ?Sized>(&self) -> Option<&'static I> {
        self.trait_table().cast(self.instance)
    }

    pub(crate) fn trait_table(&self) -> &TraitTable {
        self.table.get_or_init(|| TraitTable::new(self.traits, Registry::global().attached_to(self)))
    }
}

/// The types, attributes and ops that every context has.
#[crate::dialect(name = "builtin")]
pub struct Builtin;
