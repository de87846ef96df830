//! What typed setters and builders take for an attribute.
//!
//! Blanket impls of one trait can't overlap, so each way has a marker of its own, which rustc infers. No value may fit
//! two of them, or a call that once built would be ambiguous.

use super::Attr;
use crate::ir::{AttrConstraint, AttrKind, Attribute, Context, Result};

/// A value for an attribute whose constraint is `C`:
///
/// - anything that converts to `C`'s [`Owned`](AttrConstraint::Owned) type, or a reference to such a `Vec` or struct;
/// - an [`Attr`], which a type or an attribute holds as a parameter;
/// - the struct of any attribute, where `C` takes an untyped `Attribute`.
// `C` has no bound here, so that a field with a wrong constraint gives no further error in each signature.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value of the attribute constraint `{C}`",
    label = "does not convert to the constraint's `Owned` type"
)]
pub trait IntoAttr<C: ?Sized, How = ()> {
    /// A builder has no context yet.
    #[doc(hidden)]
    fn __deferred(self) -> Deferred;
}

type Deferred = Box<dyn FnOnce(&Context) -> Result<Attribute>>;

#[derive(Debug)]
pub struct Handle;
#[derive(Debug)]
pub struct Struct;
#[derive(Debug)]
pub struct BorrowedStruct;
#[derive(Debug)]
pub struct Borrowed;

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint + ?Sized, T: Into<C::Owned>> IntoAttr<C> for T {
    #[inline]
    fn __deferred(self) -> Deferred {
        writer::<C>(self.into())
    }
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, D: ?Sized> IntoAttr<C, Handle> for Attr<D> {
    fn __deferred(self) -> Deferred {
        writer::<super::AnyAttr>(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint<Owned = Attribute> + ?Sized, T: AttrKind> IntoAttr<C, Struct> for T {
    fn __deferred(self) -> Deferred {
        maker(self)
    }
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint<Owned = Attribute> + ?Sized, T: AttrKind> IntoAttr<C, BorrowedStruct> for &T {
    fn __deferred(self) -> Deferred {
        maker(self.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint<Owned = T> + ?Sized, T: AttrKind> IntoAttr<C, Borrowed> for &T {
    fn __deferred(self) -> Deferred {
        writer::<C>(self.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint<Owned = Vec<T>> + ?Sized, T: Clone + 'static> IntoAttr<C, Vec<Borrowed>> for &Vec<T> {
    fn __deferred(self) -> Deferred {
        writer::<C>(self.clone())
    }
}

fn writer<C: AttrConstraint + ?Sized>(value: C::Owned) -> Deferred {
    Box::new(move |cx| C::write(cx, value))
}

fn maker<T: AttrKind>(value: T) -> Deferred {
    Box::new(move |cx| Attribute::new(cx, value))
}
