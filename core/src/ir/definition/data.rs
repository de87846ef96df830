//! The definition of a type or an attribute.

use std::any::Any;
use std::sync::OnceLock;

use super::{DialectDef, EnumDef, Hook, Place, StaticInterface, TraitTable, TraitUse, find_hook};
use crate::ir::registry::Registry;
use crate::ir::{Analyses, Context, Ir, Nested, Op, Result};

/// What `#[type_def]` or `#[attr_def]` declares.
pub struct DataDef {
    /// Its dialect.
    pub dialect: fn() -> &'static DialectDef,
    /// Its name, without the dialect's.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Where it is declared.
    pub place: Place,
    /// Its parameters.
    pub params: &'static [ParamDef],
    /// Its format string, if it has one.
    pub format: Option<&'static str>,
    /// Its traits and interfaces, as listed.
    pub traits: &'static [TraitUse],
    #[doc(hidden)]
    pub hooks: &'static [Hook],
    #[doc(hidden)]
    pub verify_uses: Option<UsesVerifier>,
    #[doc(hidden)]
    pub table: OnceLock<TraitTable>,
}

/// Checks a type or an attribute against the IR around an op that holds it.
type UsesVerifier = fn(Nested, Op, &Ir, &mut Analyses) -> Result;

/// A parameter of a type or an attribute.
#[derive(Clone, Copy)]
pub struct ParamDef {
    /// The field's name.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Its Rust type, as written.
    pub rust_type: &'static str,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// The hook of an attribute that is an enum.
#[doc(hidden)]
#[derive(Debug)]
pub struct EnumCases(pub fn() -> &'static EnumDef);

impl DataDef {
    /// Its cases, if it is an enum.
    pub fn enum_cases(&self) -> Option<&'static EnumDef> {
        self.hook::<EnumCases>().map(|cases| cases.0())
    }

    /// The methods of the interface `I` that need no value, if it has that.
    pub fn statics<I: StaticInterface + ?Sized>(&self) -> Option<I::Statics> {
        self.trait_table().statics::<I>()
    }

    #[doc(hidden)]
    pub const fn named(dialect: fn() -> &'static DialectDef, name: &'static str) -> DataDef {
        DataDef {
            dialect,
            name,
            doc: "",
            place: Place::NOWHERE,
            params: &[],
            format: None,
            traits: &[],
            hooks: &[],
            verify_uses: None,
            table: OnceLock::new(),
        }
    }

    pub(crate) fn hook<T: Any>(&self) -> Option<&'static T> {
        find_hook(self.hooks)
    }

    pub(crate) fn trait_table(&self) -> &TraitTable {
        self.table.get_or_init(|| TraitTable::new(self.traits, Registry::global().attached_to(self)))
    }

    pub(crate) fn verify_traits(&self, subject: Nested, cx: &Context) -> Result {
        let mut verifiers = self.trait_table().in_order().iter().filter_map(|entry| entry.verify_data);
        verifiers.try_for_each(|verify| verify(subject, cx))
    }
}
