//! The handles of types and attributes, and the traits of the structs behind them.

use std::any::Any;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Param;
use crate::ir::handle::handle;
use crate::ir::{Context, DataDef, DataInterface, Result, Trait};

pub(super) struct Entry {
    def: &'static DataDef,
    data: Box<dyn Any + Send + Sync>,
}

macro_rules! uniqued {
    ($(#[$meta:meta])* $handle:ident, $kind:ident, $table:ident, $what:literal) => {
        handle! { $(#[$meta])* $handle }

        #[doc = concat!("A struct whose values are uniqued as a [`", stringify!($handle), "`].")]
        pub trait $kind: Param {
            /// The definition.
            fn def() -> &'static DataDef;

            /// Brings the parameters into their one canonical form. Runs before `verify`.
            fn normalize(&mut self, _cx: &Context) {}

            /// Checks the parameters.
            fn verify(&self, _cx: &Context) -> Result {
                Ok(())
            }
        }

        impl $handle {
            /// Normalises, verifies and uniques `data`.
            pub fn new<T: $kind>(cx: &Context, mut data: T) -> Result<$handle> {
                data.normalize(cx);
                data.verify(cx)?;
                let handle = $handle::intern(cx, data);
                T::def().verify_traits(handle.into(), cx)?;
                Ok(handle)
            }

            /// Uniques `data`, which is known to be normal and valid.
            pub(crate) fn intern<T: $kind>(cx: &Context, data: T) -> $handle {
                let uniquer = cx.uniquer();
                let index = uniquer.$table.intern(
                    FxBuildHasher.hash_one((T::def().name, &data)),
                    data,
                    |entry, data| entry.data.downcast_ref() == Some(data),
                    |data| Entry { def: T::def(), data: Box::new(data) },
                );
                $handle::at(index, uniquer.owner)
            }

            #[inline]
            fn entry(self, cx: &Context) -> &Entry {
                cx.uniquer().owner.check(self.owner, $what, "Context");
                cx.uniquer().$table.get(self.index())
            }

            /// The parameters, if this is a `T`.
            #[inline]
            pub fn get<T: $kind>(self, cx: &Context) -> Option<&T> {
                self.entry(cx).data.downcast_ref()
            }

            /// Whether this is a `T`.
            #[inline]
            pub fn is<T: $kind>(self, cx: &Context) -> bool {
                std::ptr::eq(self.entry(cx).def, T::def())
            }

            /// The definition.
            #[inline]
            pub fn def(self, cx: &Context) -> &'static DataDef {
                self.entry(cx).def
            }

            /// Whether the definition lists the trait or interface `T`.
            pub fn has<T: Trait + ?Sized>(self, cx: &Context) -> bool {
                self.def(cx).trait_table().get(T::def()).is_some()
            }

            /// The parameters behind the interface `I`, if the definition lists it.
            pub fn interface<I: DataInterface + ?Sized>(self, cx: &Context) -> Option<&I> {
                let entry = self.entry(cx);
                entry.def.trait_table().cast(&*entry.data)
            }
        }

        impl From<$handle> for super::Nested {
            fn from(handle: $handle) -> Self {
                Self::$handle(handle)
            }
        }
    };
}

uniqued! {
    /// A uniqued type: equal types have equal handles.
    Type, TypeKind, types, "type"
}
uniqued! {
    /// A uniqued attribute: equal attributes have equal handles.
    Attribute, AttrKind, attributes, "attribute"
}
