//! An op's attributes by their names. Many ops share a name, such as `alignment`, and are then treated alike.

use odessa::prelude::*;
use odessa::{AttrConstraint, AttrKind, DenseArrayAttr, SymbolRefAttr, Text};

#[derive(Clone, Copy)]
pub(in crate::llvm) struct Fields<'ir> {
    pub op: Op,
    pub ir: &'ir Ir,
}

impl<'ir> Fields<'ir> {
    pub fn attr(self, name: &str) -> Option<Attribute> {
        self.op.attr(self.ir, name)
    }

    /// Whether it is a unit or `true`.
    pub fn is_set(self, name: &str) -> bool {
        self.attr(name).is_some_and(|attr| attr.as_bool() != Some(false))
    }

    /// `keyword` if it is set, and else nothing.
    pub fn keyword(self, name: &str, keyword: &'static str) -> &'static str {
        if self.is_set(name) { keyword } else { "" }
    }

    pub fn read<C: AttrConstraint>(self, name: &str) -> Option<C::Value<'ir>> {
        C::read(self.ir, self.attr(name)?)
    }

    pub fn get<K: AttrKind>(self, name: &str) -> Option<&'ir K> {
        self.attr(name)?.get(self.ir)
    }

    pub fn int(self, name: &str) -> Option<i64> {
        self.attr(name)?.as_i64(self.ir)
    }

    pub fn text(self, name: &str) -> Option<&'ir Text> {
        self.attr(name)?.as_text(self.ir)
    }

    /// The last name of a reference to a symbol.
    pub fn symbol(self, name: &str) -> Option<&'ir Text> {
        Some(self.get::<SymbolRefAttr>(name)?.leaf().text(self.ir))
    }

    pub fn ty(self, name: &str) -> Option<Type> {
        self.attr(name)?.as_type(self.ir)
    }

    /// The elements of an array; none if it is absent.
    pub fn list(self, name: &str) -> &'ir [Attribute] {
        self.attr(name).and_then(|attr| attr.as_array(self.ir)).unwrap_or_default()
    }

    /// The elements of a dense array; none if it is absent.
    pub fn integers(self, name: &str) -> Vec<i64> {
        self.get::<DenseArrayAttr>(name).map(|array| array.integers().collect()).unwrap_or_default()
    }

    /// What one of the methods above finds, for an attribute that the op must have.
    pub fn require<T>(self, name: &str, find: impl FnOnce(Self, &str) -> Option<T>) -> Result<T> {
        find(self, name).ok_or_else(|| odessa::error!("can't be translated without its '{name}'"))
    }
}
