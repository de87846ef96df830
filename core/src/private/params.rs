//! The tables through which the expansion of a struct of parameters reaches each parameter's type.

use std::fmt::Debug;
use std::hash::Hasher;

use crate::constraints::{Attr, TypeOf};
use crate::ir::{
    AttrConstraint, Attribute, Context, Diagnostic, Edges, Nested, Param, Result, Type, TypeConstraint,
};
use crate::text::props::Property;
use crate::text::{ParamSyntax, Parser, Printer};

/// The functions of a parameter's type. Code that goes through them needs no bound on `T`, so an unfit type
/// is reported once, where the table is made.
pub struct Uniqued<T> {
    pub clone: fn(&T) -> T,
    pub eq: fn(&T, &T) -> bool,
    pub hash: fn(&T, &mut dyn Hasher),
    pub debug: fn(&T) -> &dyn Debug,
    pub each_nested: fn(&T, &mut dyn FnMut(Nested)),
    pub map_nested: fn(&mut T, &mut dyn FnMut(Nested) -> Nested),
    pub check: fn(&T, &Context) -> Result,
}

pub const fn uniqued<T: Param>() -> Uniqued<T> {
    Uniqued {
        clone: T::clone,
        eq: T::eq,
        hash: |value, mut state| value.hash(&mut state),
        debug: |value| value,
        each_nested: T::each_nested,
        map_nested: T::map_nested,
        check: T::__check,
    }
}

/// The functions of a parameter that a format spells.
pub struct Spelled<T> {
    uniqued: Uniqued<T>,
    pub parse: fn(&mut Parser<'_>) -> Result<T>,
    pub parse_optional: fn(&mut Parser<'_>) -> Result<Option<T>>,
    pub parse_enclosed: fn(&mut Parser<'_>) -> Result<T>,
    pub parse_unbracketed: fn(&mut Parser<'_>) -> Result<T>,
    pub print: fn(&T, &mut Printer<'_>),
    pub print_enclosed: fn(&T, &mut Printer<'_>),
    pub print_qualified: fn(&T, &mut Printer<'_>, bool),
    pub edges: Edges,
    pub enclosed_edges: Edges,
}

pub const fn spelled<T: ParamSyntax>() -> Spelled<T> {
    Spelled {
        uniqued: uniqued(),
        parse: T::parse,
        parse_optional: T::parse_optional,
        parse_enclosed: T::parse_enclosed,
        parse_unbracketed: T::__parse_unbracketed,
        print: T::print,
        print_enclosed: T::print_enclosed,
        print_qualified: T::__print_qualified,
        edges: T::__EDGES,
        enclosed_edges: T::__ENCLOSED_EDGES,
    }
}

/// A parameter that `#[field(constraint = C)]` can go on. It is checked, read and written as its typed form is.
#[diagnostic::on_unimplemented(
    message = "`{C}` can't be the constraint of a parameter that is a `{Self}`",
    label = "not a constraint of this kind",
    note = "a `Type` takes a type constraint and an `Attribute` an attribute constraint, also in an `Option` or a `Vec`"
)]
pub trait Constrained<C: ?Sized>: Param {
    type Typed: ParamSyntax;
    fn typed(&self) -> Self::Typed;
    fn untyped(typed: Self::Typed) -> Self;
}

macro_rules! constrained_handles {
    ($($handle:ident: $constraint:ident as $typed:ident;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<C: $constraint + ?Sized> Constrained<C> for $handle {
            type Typed = $typed<C>;

            fn typed(&self) -> $typed<C> {
                $typed::unchecked(*self)
            }

            fn untyped(typed: $typed<C>) -> $handle {
                *typed
            }
        }
    )*};
}

constrained_handles! {
    Type: TypeConstraint as TypeOf;
    Attribute: AttrConstraint as Attr;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Constrained<C>> Constrained<C> for Option<T> {
    type Typed = Option<T::Typed>;

    fn typed(&self) -> Self::Typed {
        self.as_ref().map(T::typed)
    }

    fn untyped(typed: Self::Typed) -> Self {
        typed.map(T::untyped)
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Constrained<C>> Constrained<C> for Vec<T> {
    type Typed = Vec<T::Typed>;

    fn typed(&self) -> Self::Typed {
        self.iter().map(T::typed).collect()
    }

    fn untyped(typed: Self::Typed) -> Self {
        typed.into_iter().map(T::untyped).collect()
    }
}

pub const fn constrained<T: Constrained<C>, C: ?Sized>() -> Spelled<T> {
    Spelled {
        uniqued: Uniqued { check: |value, cx| value.typed().__check(cx), ..uniqued() },
        parse: |p| T::Typed::parse(p).map(T::untyped),
        parse_optional: |p| Ok(T::Typed::parse_optional(p)?.map(T::untyped)),
        parse_enclosed: |p| T::Typed::parse_enclosed(p).map(T::untyped),
        parse_unbracketed: |p| T::Typed::__parse_unbracketed(p).map(T::untyped),
        print: |value, p| value.typed().print(p),
        print_enclosed: |value, p| value.typed().print_enclosed(p),
        print_qualified: |value, p, is_enclosed| value.typed().__print_qualified(p, is_enclosed),
        edges: T::Typed::__EDGES,
        enclosed_edges: T::Typed::__ENCLOSED_EDGES,
    }
}

/// Says which parameter has failed its check.
#[inline]
pub fn in_parameter(name: &str, checked: Result) -> Result {
    checked.map_err(|error| error.prefixed(format!("parameter '{name}' ")))
}

impl<T> std::ops::Deref for Spelled<T> {
    type Target = Uniqued<T>;

    #[inline]
    fn deref(&self) -> &Uniqued<T> {
        &self.uniqued
    }
}

#[cold]
pub fn missing_parameter(p: &Parser<'_>, name: &str) -> Diagnostic {
    p.expected(&format!("the parameter '{name}'"))
}

/// The functions of a field of a `#[param_def(property)]`.
pub struct Stored<T> {
    pub write: fn(&T, &Context) -> Result<Attribute>,
    pub read: fn(&Context, Attribute) -> Option<T>,
}

pub const fn stored<T: Property>() -> Stored<T> {
    Stored { write: T::to_attribute, read: T::from_attribute }
}
