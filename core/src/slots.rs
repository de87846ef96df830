//! What `--mem2reg` asks of an op: memory that holds one value, and the ops that use it.

use crate::ir::{Builder, Ir, Result, Type, Value};
use crate::{bail, interface};

/// Memory that holds one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// What names it. For a [`SlotUser`] this is its own operand, which may be an [`Access::Alias`].
    pub pointer: Value,
    /// The type of the value.
    pub ty: Type,
}

/// An op that makes a new [`Slot`] each time that it runs, and does nothing else.
#[interface(results = 1)]
pub trait SlotAllocation {
    /// The slot, unless this one makes an array or can't be removed for another reason.
    fn slot(&self, ir: &Ir) -> Option<Slot>;

    /// Creates what the slot holds before anything is stored.
    fn initial_value(&self, b: &mut Builder<'_>, slot: Slot) -> Result<Value>;
}

/// What an op does with a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// Its one result is [made from](SlotUser::loaded) the value in the slot.
    Load,
    /// It [replaces](SlotUser::stored) that value.
    Store,
    /// It replaces a part of that value, and so needs the old one.
    Update,
    /// Its results name the same slot, as those of a cast do.
    Alias,
    /// It means nothing once the slot is gone, as a marker of its lifetime does.
    Marker,
    /// A marker that [describes](SlotUser::describe) each value of the slot, as to a debugger.
    Watch,
}

/// An op that can do without the slot that it uses. It is erased with the slot.
///
/// The builders insert where the value is needed, with the location of the op that needs it.
#[interface]
pub trait SlotUser {
    /// What it does with `slot`. With `None` the slot stays in memory, as it must if the access is volatile, has a type
    /// that can't be converted, or stores the pointer itself.
    fn access(&self, ir: &Ir, slot: Slot) -> Option<Access>;

    /// The result of a load, where the slot has `held`. Override it to convert between types.
    fn loaded(&self, _b: &mut Builder<'_>, _slot: Slot, held: Value) -> Result<Value> {
        Ok(held)
    }

    /// What the slot holds after a store, in the slot's type. An [`Access::Update`] gets what it `held` before.
    fn stored(&self, _b: &mut Builder<'_>, _slot: Slot, _held: Option<Value>) -> Result<Value> {
        bail!("says that it stores to a slot, so it must implement `SlotUser::stored`")
    }

    /// Tells an [`Access::Watch`] that from here on the slot has `held`.
    fn describe(&self, _b: &mut Builder<'_>, _slot: Slot, _held: Value) -> Result {
        Ok(())
    }
}
