//! Handles that are known to pass a constraint, for the parameters of types and attributes.
//!
//! Only `replace` can put something else into one, and what it rebuilds is checked again.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::{AnyAttr, AnyType};
use crate::ensure;
use crate::ir::{AttrConstraint, Attribute, Context, Nested, Param, Result, Type, TypeConstraint, TypeKind};

/// An attribute that passes `C`. It derefs to [`Attribute`].
///
/// In an op it declares an inherent attribute, also in `Option`; `Attr<UnitAttr>` is a flag. In a type or an attribute
/// it is a parameter.
pub struct Attr<C: ?Sized = AnyAttr>(Attribute, PhantomData<fn() -> C>);

/// A type that passes `C`, as a parameter of a type or an attribute. It derefs to [`Type`].
pub struct TypeOf<C: ?Sized = AnyType>(Type, PhantomData<fn() -> C>);

impl<C: AttrConstraint + ?Sized> Attr<C> {
    /// The attribute for a Rust value.
    pub fn new(cx: &Context, value: impl Into<C::Owned>) -> Result<Self> {
        Self::cast(cx, C::write(cx, value.into())?)
    }

    /// Its Rust value, as an op's accessor would give it.
    pub fn value(self, cx: &Context) -> C::Value<'_> {
        C::read(cx, self.0).expect("it passed its constraint when it was made")
    }
}

impl<C: TypeConstraint + TypeKind> TypeOf<C> {
    /// The type with these parameters.
    pub fn new(cx: &Context, value: C) -> Result<Self> {
        Self::cast(cx, Type::new(cx, value)?)
    }

    /// Its parameters.
    pub fn value(self, cx: &Context) -> &C {
        self.0.get(cx).expect("it passed its constraint when it was made")
    }
}

macro_rules! handles {
    ($($name:ident: $handle:ident, $constraint:ident;)*) => {$(
        impl<C: $constraint + ?Sized> $name<C> {
            /// `handle`, if it passes.
            pub fn cast(cx: &Context, handle: $handle) -> Result<Self> {
                let typed = Self::unchecked(handle);
                typed.__check(cx).map_err(|error| error.prefixed("it ").in_context(cx))?;
                Ok(typed)
            }

            pub(crate) fn unchecked(handle: $handle) -> Self {
                $name(handle, PhantomData)
            }
        }

        impl<C: $constraint + ?Sized> Param for $name<C> {
            fn each_nested(&self, visit: &mut dyn FnMut(Nested)) {
                self.0.each_nested(visit);
            }

            fn map_nested(&mut self, map: &mut dyn FnMut(Nested) -> Nested) {
                self.0.map_nested(map);
            }

            fn __check(&self, cx: &Context) -> Result {
                ensure!(C::accepts(cx, self.0), "must be {}, but got {}", C::describe(), self.0);
                Ok(())
            }
        }

        impl<C: ?Sized> std::ops::Deref for $name<C> {
            type Target = $handle;

            fn deref(&self) -> &$handle {
                &self.0
            }
        }

        // Derives would ask the same of `C`.
        impl<C: ?Sized> Clone for $name<C> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<C: ?Sized> Copy for $name<C> {}

        impl<C: ?Sized> PartialEq for $name<C> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<C: ?Sized> Eq for $name<C> {}

        impl<C: ?Sized> Hash for $name<C> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<C: ?Sized> fmt::Debug for $name<C> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

handles! {
    Attr: Attribute, AttrConstraint;
    TypeOf: Type, TypeConstraint;
}
