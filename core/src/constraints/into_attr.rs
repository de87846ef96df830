//! What typed setters and builders take for an attribute.

use crate::ir::{AttrConstraint, Ir, Op, OpState, Result};

/// A value for an attribute whose constraint is `C`: anything that converts to `C`'s
/// [`Owned`](AttrConstraint::Owned) type.
// `C` has no bound here, so that a field with a wrong constraint gives no further error in each signature.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a value of the attribute constraint `{C}`",
    label = "does not convert to the constraint's `Owned` type"
)]
pub trait IntoAttr<C> {
    #[doc(hidden)]
    fn __build(self, state: &mut OpState<'_>, field: usize);

    #[doc(hidden)]
    fn __set(self, op: Op, ir: &mut Ir, field: usize) -> Result;
}

#[diagnostic::do_not_recommend]
impl<C: AttrConstraint, T: Into<C::Owned>> IntoAttr<C> for T {
    #[inline]
    fn __build(self, state: &mut OpState<'_>, field: usize) {
        state.__attr::<C>(field, self.into());
    }

    #[inline]
    fn __set(self, op: Op, ir: &mut Ir, field: usize) -> Result {
        op.__set_attr::<C>(ir, field, Some(self.into()))
    }
}
