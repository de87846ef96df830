//! Uniquing: equal types, attributes and names are stored once and compared by handle.

mod data;
mod name;
mod param;
mod table;

pub use data::{AttrKind, Attribute, Type, TypeKind};
pub use name::{Name, NamedAttr, Text};
pub use param::{Nested, Param};

use super::handle::Owner;
use table::Table;

pub(in crate::ir) struct Uniquer {
    pub(in crate::ir) owner: Owner,
    types: Table<data::Entry>,
    attributes: Table<data::Entry>,
    names: Table<Text>,
}

impl Uniquer {
    pub(in crate::ir) fn new() -> Uniquer {
        Uniquer { owner: Owner::fresh(), types: Table::new(), attributes: Table::new(), names: Table::new() }
    }
}
