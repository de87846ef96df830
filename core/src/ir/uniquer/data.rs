//! The handles of types and attributes, and the traits of the structs behind them.

use std::any::Any;
use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::atomic::Ordering;

use rustc_hash::FxBuildHasher;

use super::entry::{Entry, Erased};
use super::{Nested, Param};
use crate::ensure;
use crate::ir::handle::{Owner, handle};
use crate::ir::{Builtin, Context, DataDef, DataInterface, Dialect, Result, Trait};

impl Context {
    /// Whether any type or attribute asks for an alias.
    pub(crate) fn holds_alias(&self) -> bool {
        self.uniquer().holds_alias.load(Ordering::Relaxed)
    }

    /// Whether any type or attribute has a `verify_uses`.
    pub(crate) fn holds_symbol_user(&self) -> bool {
        self.uniquer().holds_symbol_user.load(Ordering::Relaxed)
    }
}

macro_rules! uniqued {
    ($(#[$meta:meta])* $handle:ident, $kind:ident { $($more:tt)* }, $table:ident, $what:literal, $unimplemented:tt, $own_type:expr) => {
        handle! { $(#[$meta])* $handle }

        #[doc = concat!("A struct whose values are uniqued as a [`", stringify!($handle), "`].")]
        #[diagnostic::on_unimplemented(message = $unimplemented)]
        pub trait $kind: Param {
            /// The definition.
            fn def() -> &'static DataDef;

            /// Brings the parameters into their one canonical form. Runs before `verify`.
            fn normalize(&mut self, _cx: &Context) {}

            /// Checks the parameters.
            fn verify(&self, _cx: &Context) -> Result {
                Ok(())
            }

            /// The name under which a printed file defines this once, at its top.
            fn alias(&self, _cx: &Context) -> Option<Cow<'static, str>> {
                None
            }

            /// Whether its syntax may print a value that reads back as another.
            #[doc(hidden)]
            const __MAY_MISREAD: bool = false;

            /// Fails if this is such a value.
            #[doc(hidden)]
            fn __check_text(&self, _cx: &Context) -> Result {
                Ok(())
            }

            /// Whether it is a named type, which has a `#[field(body)]`.
            #[doc(hidden)]
            const __MAY_HAVE_BODY: bool = false;

            /// The same without its body, if it has one.
            #[doc(hidden)]
            fn __without_body(&self) -> Option<Self> {
                None
            }

            $($more)*
        }

        impl<T: $kind> Erased<$handle> for T {
            fn equals(&self, other: &dyn Any) -> bool {
                other.downcast_ref() == Some(self)
            }

            fn each_nested(&self, visit: &mut dyn FnMut(Nested)) {
                Param::each_nested(self, visit);
            }

            fn rebuild(&self, cx: &Context, map: &mut dyn FnMut(Nested) -> Nested) -> Result<$handle> {
                let mut data = self.clone();
                data.map_nested(map);
                $handle::new(cx, data)
            }

            fn alias(&self, cx: &Context) -> Option<Cow<'static, str>> {
                $kind::alias(self, cx)
            }

            fn ty(&self) -> Option<Type> {
                $own_type(self)
            }
        }

        impl $handle {
            /// Normalises, verifies and uniques `data`.
            ///
            /// For a named type, `data` may give it its body, which it then keeps.
            pub fn new<T: $kind>(cx: &Context, data: T) -> Result<$handle> {
                $handle::checked(cx, data).map_err(|error| error.in_context(cx))
            }

            #[inline]
            fn checked<T: $kind>(cx: &Context, mut data: T) -> Result<$handle> {
                data.normalize(cx);
                data.__check(cx)?;
                data.verify(cx)?;
                // The check makes what is nested anew, so checking that again would take exponential time.
                if T::__MAY_MISREAD && !$handle::is_known(cx, &data) {
                    data.__check_text(cx)?;
                }
                let handle = match data.__without_body() {
                    None => $handle::intern(cx, data),
                    Some(key) => {
                        let handle = $handle::intern(cx, key);
                        let is_same = handle.entry(cx).complete(&data);
                        ensure!(is_same, "a named type keeps its first body, and this one is {handle} already");
                        handle
                    }
                };
                T::def().verify_traits(handle.into(), cx)?;
                Ok(handle)
            }

            fn is_known<T: $kind>(cx: &Context, data: &T) -> bool {
                let key = data.__without_body();
                let Ok(index) = $handle::find(cx, key.as_ref().unwrap_or(data)) else { return false };
                key.is_none() || cx.uniquer().$table.get(index).data().equals(data)
            }

            /// Uniques `data`, which is known to be normal and valid.
            pub(crate) fn intern<T: $kind>(cx: &Context, data: T) -> $handle {
                let found = $handle::find(cx, &data);
                let index = found.unwrap_or_else(|hash| $handle::insert(cx, hash, T::def(), Box::new(data)));
                $handle::at_index(index, cx.uniquer().owner)
            }

            /// The index of `data`, or else the hash to insert it by.
            #[inline]
            fn find<T: $kind>(cx: &Context, data: &T) -> Result<usize, u64> {
                let hash = FxBuildHasher.hash_one((std::ptr::from_ref(T::def()), data));
                cx.uniquer().$table.find(hash, &|entry| (&*entry.key as &dyn Any).downcast_ref() == Some(data)).ok_or(hash)
            }

            fn insert(cx: &Context, hash: u64, def: &'static DataDef, data: Box<dyn Erased<$handle>>) -> usize {
                cx.uniquer().$table.insert(hash, Entry::new(cx, def, data), |a, b| a.key.equals(&*b.key))
            }

            pub(in crate::ir) fn at_index(index: usize, owner: Owner) -> $handle {
                $handle::at(index, if index < $handle::CONSTANT_TEXTS.len() { Owner::ANY } else { owner })
            }

            #[inline]
            fn entry(self, cx: &Context) -> &Entry<$handle> {
                cx.uniquer().owner.check(self.owner, $what, "Context");
                cx.uniquer().$table.get(self.index())
            }

            /// The parameters, if this is a `T`.
            #[inline]
            pub fn get<T: $kind>(self, cx: &Context) -> Option<&T> {
                let entry = self.entry(cx);
                if !std::ptr::eq(entry.def, T::def()) {
                    return None;
                }
                let data: &dyn Any = if T::__MAY_HAVE_BODY { entry.data() } else { &*entry.key };
                data.downcast_ref()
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

            /// Whether it belongs to the builtin dialect.
            pub fn is_builtin(self, cx: &Context) -> bool {
                std::ptr::eq((self.def(cx).dialect)(), Builtin::def())
            }

            /// Whether the definition lists the trait or interface `T`.
            pub fn has<T: Trait + ?Sized>(self, cx: &Context) -> bool {
                self.def(cx).trait_table().get(T::def()).is_some()
            }

            /// The parameters behind the interface `I`, if the definition lists it or has it attached.
            pub fn interface<I: DataInterface + ?Sized>(self, cx: &Context) -> Option<&I> {
                self.entry(cx).interface()
            }

            /// Whether it is a named type that has its body.
            pub(super) fn has_body(self, cx: &Context) -> bool {
                self.entry(cx).completed().is_some()
            }

            /// How it is written, if it is one of the constants.
            #[inline]
            pub(crate) fn constant_text(self) -> Option<&'static str> {
                $handle::CONSTANT_TEXTS.get(self.index()).copied()
            }

            pub(super) fn alias(self, cx: &Context) -> Option<Cow<'static, str>> {
                self.entry(cx).key.alias(cx)
            }

            #[inline]
            pub(super) fn holds_alias(self, cx: &Context) -> bool {
                self.constant_text().is_none() && self.entry(cx).holds_alias
            }

            pub(super) fn visit_children(self, cx: &Context, visit: &mut dyn FnMut(Nested)) {
                self.entry(cx).data().each_nested(visit);
            }

            pub(super) fn rebuild(self, cx: &Context, map: &mut dyn FnMut(Nested) -> Nested) -> Result<$handle> {
                self.entry(cx).key.rebuild(cx, map)
            }
        }

        impl From<$handle> for Nested {
            fn from(handle: $handle) -> Self {
                Self::$handle(handle)
            }
        }
    };
}

uniqued! {
    /// A uniqued type: equal types have equal handles. Their order means nothing, and may change from run to run.
    Type, TypeKind {}, types, "type", "`{Self}` is not declared with `#[type_def]`", |_| None
}
uniqued! {
    /// A uniqued attribute: equal attributes have equal handles. Their order means nothing, and may change from run
    /// to run.
    Attribute,
    AttrKind {
        /// The type of its value, if it has one. It is written after the attribute, as `: type`.
        fn ty(&self) -> Option<Type> {
            None
        }
    },
    attributes, "attribute", "`{Self}` is not declared with `#[attr_def]`", AttrKind::ty
}

impl Attribute {
    /// The type of its value, if it has one: numbers, elements and strings (`none`) do.
    pub fn ty(self, cx: &Context) -> Option<Type> {
        self.entry(cx).key.ty()
    }
}
