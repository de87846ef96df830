//! How a definition lists traits, and how an interface finds its fields.

use std::any::Any;

use crate::ensure;
use crate::ir::{
    Dyn, InterfaceField, Ir, Op, OpDef, OpKind, Result, Trait, TraitDef, TraitUse, TypeConstraintDef,
};

/// The link of the trait chain for a path that names no trait.
#[doc(hidden)]
#[macro_export]
macro_rules! __not_a_trait {
    ({$($next:tt)*} {$($input:tt)*} $($facts:tt)*) => { $($next)*! { $($input)* $($facts)* "" } };
}

/// Imported along with that link, so that the link's name is always a value too.
pub fn not_a_trait() {}

/// The entry of a trait, as far as it is the same for all who list it.
pub trait Declared {
    const ID: u64;
    const USE: TraitUse;
}

/// The entry of an interface with the methods of `Owner`, or of a group that holds such an interface.
pub trait Implemented<Owner> {
    const USE: TraitUse;
}

/// Marks a definition that lists the interface of this id. A group's members have no paths where it is listed.
pub trait Lists<const ID: u64> {}

impl<I: ?Sized, const ID: u64> Lists<ID> for Dyn<I> {}

/// What implements an interface of ops: an op's handle, or the newtype of an attachment.
pub trait OpHandle: 'static {
    fn wrap(op: Op) -> Self;
}

impl<T: OpKind> OpHandle for T {
    #[inline]
    fn wrap(op: Op) -> T {
        T::__wrap(op)
    }
}

/// A copy of `data`, if that is a `T`, in the newtype that implements an attached interface.
pub fn wrap_attached<T: Clone + 'static, W: Any + Send + Sync>(
    data: &dyn Any,
    newtype: fn(T) -> W,
) -> Option<Box<dyn Any + Send + Sync>> {
    Some(Box::new(newtype(data.downcast_ref::<T>()?.clone())))
}

/// Where `op` has the field at `index` of the interface `I`.
#[inline]
pub fn field_position<I: Trait>(op: Op, ir: &Ir, index: usize) -> usize {
    position(op.parts(ir).def(), &I::def().fields[index])
}

fn position(op: &OpDef, field: &InterfaceField) -> usize {
    field.position_in(op).expect("the registry has checked that an op has the fields of its interfaces")
}

/// Checks the constraints that `interface` puts on the types of its fields, which go by their indices.
pub fn check_field_types(
    op: Op,
    ir: &Ir,
    interface: &TraitDef,
    checks: &[(usize, TypeConstraintDef)],
) -> Result {
    for (index, constraint) in checks {
        let field = &interface.fields[*index];
        let position = position(op.parts(ir).def(), field);
        let (kind, name, values) = match field {
            InterfaceField::Operand(name, _) => ("operand", name, op.__operands(ir, position)),
            InterfaceField::Result(name, _) => ("result", name, op.__results(ir, position)),
            _ => continue,
        };
        for ty in values.iter().map(|value| value.ty(ir)) {
            ensure!(
                (constraint.accepts)(ir, ty),
                "{kind} '{name}' must be {} for {}, but got {ty}",
                (constraint.describe)(),
                interface.name
            );
        }
    }
    Ok(())
}
