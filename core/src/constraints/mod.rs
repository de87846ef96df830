//! Constraints: Rust types that say what an operand, a result or an attribute may be.
//!
//! They compose, as in `Operand<AllOf<(TensorOf<AnyFloat>, Rank<2>)>>`, and describe themselves in errors.
//! Every declared type and attribute is one too. [`type_constraint!`](crate::type_constraint) and
//! [`attr_constraint!`](crate::attr_constraint) declare your own.

mod attributes;
mod combinators;
mod field;
mod into_attr;
mod typed;
mod types;

pub use attributes::*;
pub use combinators::{AllOf, AnyOf, Has, Not};
pub use field::{OpResult, Operand, Successor};
pub use into_attr::IntoAttr;
pub use typed::{Attr, TypeOf};
pub use types::*;

// A builtin attribute's struct is its constraint.
#[doc(no_inline)]
pub use crate::ir::{
    AffineMapAttr, ArrayAttr, DenseArrayAttr, DenseElementsAttr, DictionaryAttr, FloatAttr, IntegerAttr,
    IntegerSetAttr, LocationAttr, StridedLayoutAttr, StringAttr, SymbolRefAttr, TypeAttr, UnitAttr,
};

/// Declares type constraints, each from what follows "must be" and a test.
///
/// ```
/// odessa::type_constraint! {
///     /// An integer that fills whole bytes.
///     pub Bytes = "an integer of whole bytes", |cx, ty| ty.int_width(cx).is_some_and(|bits| bits % 8 == 0);
/// }
/// ```
#[macro_export]
macro_rules! type_constraint {
    ($($(#[$meta:meta])* $vis:vis $name:ident = $description:expr, $test:expr;)*) => {$(
        $(#[$meta])*
        $vis struct $name;

        impl $crate::TypeConstraint for $name {
            #[inline]
            fn accepts(cx: &$crate::Context, ty: $crate::Type) -> bool {
                let test: fn(&$crate::Context, $crate::Type) -> bool = $test;
                test(cx, ty)
            }

            fn describe() -> ::std::string::String {
                ::std::string::ToString::to_string(&$description)
            }
        }
    )*};
}

/// Declares type constraints that pass what another does, and name the type to take where a format or a builder leaves it
/// out. An op that has another type there is printed in generic form.
///
/// ```
/// use odessa::constraints::VectorOf;
/// use odessa::prelude::*;
///
/// odessa::buildable_type! {
///     /// A vector of floats, which is of four unless it says otherwise.
///     pub Lanes: VectorOf<F32> = |cx| Type::vector(cx, [4], Type::F32).ok();
/// }
/// ```
#[macro_export]
macro_rules! buildable_type {
    ($($(#[$meta:meta])* $vis:vis $name:ident: $inner:ty = $build:expr;)*) => {$(
        $(#[$meta])*
        $vis struct $name;

        impl $crate::TypeConstraint for $name {
            const FIXED: ::core::option::Option<fn(&$crate::Context) -> $crate::Type> = ::core::option::Option::Some(|cx| {
                let build: fn(&$crate::Context) -> ::core::option::Option<$crate::Type> = $build;
                // The verifier then says what the type must be.
                build(cx).unwrap_or($crate::Type::NONE)
            });
            const __IS_LOOSE: bool = true;
            const __STARTS: $crate::__private::Tokens = <$inner as $crate::TypeConstraint>::__STARTS;
            const __CONTINUES: $crate::__private::Tokens = <$inner as $crate::TypeConstraint>::__CONTINUES;

            fn accepts(cx: &$crate::Context, ty: $crate::Type) -> bool {
                <$inner as $crate::TypeConstraint>::accepts(cx, ty)
            }

            fn describe() -> ::std::string::String {
                <$inner as $crate::TypeConstraint>::describe()
            }

            fn kind() -> ::core::option::Option<&'static $crate::DataDef> {
                <$inner as $crate::TypeConstraint>::kind()
            }

            fn __outline(cx: &$crate::Context) -> $crate::Outline {
                <$inner as $crate::TypeConstraint>::__outline(cx)
            }
        }
    )*};
}

/// Declares attribute constraints, each from what follows "must be" and a test.
///
/// Their value is the `Attribute` itself. To get a Rust value, put one after another constraint in
/// [`AllOf`](crate::constraints::AllOf).
///
/// ```
/// odessa::attr_constraint! {
///     /// An even integer.
///     pub Even = "even", |cx, attr| attr.as_i64(cx).is_some_and(|value| value % 2 == 0);
/// }
/// ```
#[macro_export]
macro_rules! attr_constraint {
    ($(
        $(#[$meta:meta])* $vis:vis $name:ident $(<$(const $param:ident: $kind:ty),+>)? = $description:expr, $test:expr;
    )*) => {$(
        $(#[$meta])*
        $vis struct $name $(<$(const $param: $kind),+>)?;

        impl $(<$(const $param: $kind),+>)? $crate::AttrConstraint for $name $(<$($param),+>)? {
            type Value<'a> = $crate::Attribute;
            type Owned = $crate::Attribute;

            fn read(cx: &$crate::Context, attr: $crate::Attribute) -> ::core::option::Option<$crate::Attribute> {
                let test: fn(&$crate::Context, $crate::Attribute) -> bool = $test;
                test(cx, attr).then_some(attr)
            }

            fn write(_: &$crate::Context, attr: $crate::Attribute) -> $crate::Result<$crate::Attribute> {
                ::core::result::Result::Ok(attr)
            }

            fn describe() -> ::std::string::String {
                ::std::string::ToString::to_string(&$description)
            }
        }
    )*};
}

/// Describes a `container` of what `element` describes.
fn container_of(container: &str, element: &str) -> String {
    let bare = element.strip_prefix("a ").or_else(|| element.strip_prefix("an ")).unwrap_or(element);
    if bare.starts_with("any ") { container.to_owned() } else { format!("{container} of {bare}") }
}
