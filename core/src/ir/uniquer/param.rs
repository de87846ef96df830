//! What can be stored inside a type or an attribute.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Attribute, Name, NamedAttr, Text, Type};
use crate::ir::{
    AffineExpr, AffineMap, BlobResource, Context, Dim, Float, FloatFormat, Int, IntegerSet, Result,
    Signedness,
};

/// A type or an attribute inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nested {
    /// A nested type.
    Type(Type),
    /// A nested attribute.
    Attribute(Attribute),
}

/// A value that can be uniqued as part of a type or an attribute.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be a parameter of a type or an attribute",
    label = "can't be uniqued",
    note = "a parameter is an integer, a string, a `Type`, an `Attribute`, or implements `odessa::Param`"
)]
pub trait Param: Clone + Eq + Hash + Debug + Send + Sync + 'static {
    /// Calls `visit` on each type and attribute held directly, in order.
    fn each_nested(&self, _visit: &mut dyn FnMut(Nested)) {}

    /// Replaces each type and attribute held directly, in the same order.
    fn map_nested(&mut self, _map: &mut dyn FnMut(Nested) -> Nested) {}

    /// Checks the constraints of the typed parameters in it. The error follows a parameter's name.
    #[doc(hidden)]
    fn __check(&self, _cx: &Context) -> Result {
        Ok(())
    }
}

macro_rules! leaves {
    ($($ty:ty),*) => { $(impl Param for $ty {})* };
}
leaves!(bool, char, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, String, Text, Name);
leaves!(AffineExpr, AffineMap, Dim, Float, FloatFormat, Int, IntegerSet, BlobResource, Signedness);

macro_rules! handles {
    ($($kind:ident),*) => {$(
        impl Param for $kind {
            fn each_nested(&self, visit: &mut dyn FnMut(Nested)) {
                visit(Nested::$kind(*self));
            }

            fn map_nested(&mut self, map: &mut dyn FnMut(Nested) -> Nested) {
                if let Nested::$kind(new) = map(Nested::$kind(*self)) {
                    *self = new;
                }
            }
        }
    )*};
}
handles!(Type, Attribute);

macro_rules! containers {
    ($($ty:ty),*) => {$(
        impl<T: Param> Param for $ty {
            fn each_nested(&self, visit: &mut dyn FnMut(Nested)) {
                self.iter().for_each(|item| item.each_nested(visit));
            }

            fn map_nested(&mut self, map: &mut dyn FnMut(Nested) -> Nested) {
                self.iter_mut().for_each(|item| item.map_nested(map));
            }

            fn __check(&self, cx: &Context) -> Result {
                self.iter().try_for_each(|item| item.__check(cx))
            }
        }
    )*};
}
containers!(Option<T>, Vec<T>, Box<[T]>);

impl Param for NamedAttr {
    fn each_nested(&self, visit: &mut dyn FnMut(Nested)) {
        self.value.each_nested(visit);
    }

    fn map_nested(&mut self, map: &mut dyn FnMut(Nested) -> Nested) {
        self.value.map_nested(map);
    }
}
