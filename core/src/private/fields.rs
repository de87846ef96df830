//! The bodies of generated accessors, setters and builder methods, where they take more than one call.

use smallvec::SmallVec;

use crate::error;
use crate::ir::{Attribute, Context, Ir, Lists, Op, OpKind, OpState, Parts, Result, Type, Value};

/// What a builder or a setter takes for a list of `T`. Only the first impl is generic over the list, so that `[]` still
/// has one item type; `How` keeps the others apart from it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of `{T}`",
    label = "expected a slice, an array, a `Vec` or an iterator of these"
)]
pub trait List<T, How> {
    fn items(self) -> SmallVec<[T; 8]>;
}

pub struct Owning;
pub struct Borrowing;

#[diagnostic::do_not_recommend]
impl<T, I: IntoIterator<Item = T>> List<T, Owning> for I {
    #[inline]
    fn items(self) -> SmallVec<[T; 8]> {
        self.into_iter().collect()
    }
}

macro_rules! borrowed_lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Clone, $($generics)*> List<T, Borrowing> for $list {
            #[inline]
            fn items(self) -> SmallVec<[T; 8]> {
                IntoIterator::into_iter(self).cloned().collect()
            }
        }
    )*};
}

borrowed_lists! {
    [] &[T];
    [] &Vec<T>;
    [const N: usize] &[T; N];
    [] std::slice::Iter<'_, T>;
}

#[diagnostic::do_not_recommend]
impl List<Vec<Value>, Borrowing> for Lists<'_, Value> {
    fn items(self) -> SmallVec<[Vec<Value>; 8]> {
        self.map(<[Value]>::to_vec).collect()
    }
}

pub fn debug_handle(name: &str, op: Op, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    f.debug_tuple(name).field(&op).finish()
}

pub fn types_of(values: &[Value], ir: &Ir) -> Vec<Type> {
    values.iter().map(|value| value.ty(ir)).collect()
}

/// An attribute that is required or has a default.
pub fn required_attr<V>(parts: Parts<'_, V>, field: usize) -> Attribute {
    parts
        .attr_or_default(field)
        .expect("an op has its required attributes, and the registry has checked defaults")
}

/// Sets a flag, or with `false` removes any optional attribute.
pub fn set_flag(op: Op, ir: &mut Ir, field: usize, is_set: bool) {
    let outcome = op.set_attr_field(ir, field, is_set.then_some(Attribute::UNIT));
    outcome.expect("a flag takes the unit attribute, and an optional attribute may be absent");
}

pub fn build_flag(state: &mut OpState<'_>, field: usize, is_set: bool) {
    build_attr(state, field, is_set.then_some(Attribute::UNIT));
}

pub fn build_attr(state: &mut OpState<'_>, field: usize, value: Option<Attribute>) {
    state.attr_slots()[field] = value;
}

/// What a `ref(..)` passes for a required field. An optional group may have skipped it.
pub fn parsed_earlier<T>(value: Option<T>, field: &str) -> Result<T> {
    value.ok_or_else(|| error!("needs '{field}' to be written before this"))
}

/// The value of a `default`.
#[diagnostic::on_unimplemented(
    message = "this default has the type `{Self}`, but the field holds `{T}`",
    label = "a default of the wrong type",
    note = "give a value that converts to `{T}`, or a closure `|cx| ..` that makes one"
)]
pub trait DefaultValue<T> {
    fn convert(self) -> Result<T>;
}

#[diagnostic::do_not_recommend]
impl<T, D: Into<T>> DefaultValue<T> for D {
    fn convert(self) -> Result<T> {
        Ok(self.into())
    }
}

/// The value of a `default` that is an integer with no suffix.
#[diagnostic::on_unimplemented(
    message = "this default is an integer, but the field holds `{T}`",
    label = "a default of the wrong type",
    note = "give a value that converts to `{T}`, or a closure `|cx| ..` that makes one"
)]
pub trait IntegerDefault<T> {
    fn convert(self) -> Result<T>;
}

macro_rules! integer_defaults {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl IntegerDefault<$ty> for i128 {
            fn convert(self) -> Result<$ty> {
                self.try_into().map_err(|_| error!("the default {} does not fit in {}", self, stringify!($ty)))
            }
        }
    )*};
}
integer_defaults!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// The value of a `default` that is a closure.
pub fn default_from<T>(cx: &Context, make: impl FnOnce(&Context) -> T) -> Result<T> {
    Ok(make(cx))
}

impl<T: OpKind> From<T> for Op {
    #[inline]
    fn from(op: T) -> Op {
        *op
    }
}
