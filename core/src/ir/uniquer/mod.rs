//! Uniquing: equal types, attributes and names are stored once and compared by handle.

mod builtin;
mod data;
mod entry;
mod name;
mod nested;
mod param;
mod table;

use std::sync::atomic::AtomicBool;

pub(in crate::ir) use builtin::builtin;
pub use data::{AttrKind, Attribute, Type, TypeKind};
pub use name::{Name, NamedAttr, Text};
pub use param::{Nested, Param};

use super::attributes::Resources;
use super::handle::Owner;
use table::Table;

pub(in crate::ir) struct Uniquer {
    pub(in crate::ir) owner: Owner,
    pub(in crate::ir) resources: Resources,
    types: Table<entry::Entry<Type>>,
    attributes: Table<entry::Entry<Attribute>>,
    names: Table<Text>,
    /// Whether any entry asks for an alias.
    holds_alias: AtomicBool,
    holds_symbol_user: AtomicBool,
}

impl Uniquer {
    /// An empty one. Its context must call `intern_constants` first of all.
    pub(in crate::ir) fn new() -> Uniquer {
        Uniquer {
            owner: Owner::fresh(),
            resources: Resources::default(),
            types: Table::new(),
            attributes: Table::new(),
            names: Table::new(),
            holds_alias: AtomicBool::new(false),
            holds_symbol_user: AtomicBool::new(false),
        }
    }
}
