//! The static tables that the macros emit, and that everything else interprets.
//!
//! Only the macros make them. Each has a hidden field, or is `non_exhaustive`, so that it can gain fields.
//!
//! Tables name each other by function pointer, since a loop and its terminator name each other.
//! What a higher floor needs (syntax, folding, effects) rides along as `hooks` and `marks`, found by type.

mod constraint;
pub(crate) mod counts;
mod data;
mod debug;
mod dialect;
mod field;
mod op;
mod outline;
pub(crate) mod tokens;
mod traits;

use std::any::Any;
use std::sync::atomic::{AtomicU32, Ordering};

pub use constraint::{
    AttrConstraint, AttrConstraintDef, AttrSyntax, EnumCase, EnumDef, TypeConstraint, TypeConstraintDef,
};
pub(crate) use counts::Counted;
pub use data::{DataDef, EnumCases, ParamDef};
pub use dialect::{Builtin, Dialect, DialectDef};
pub use field::{
    Arity, AttrDefault, AttrField, Computed, Count, FieldRef, RegionField, Relation, RelationKind,
    SuccessorField, ValueField,
};
pub use op::{ImplicitTerminator, OpDef, OpKind, Verifiers};
pub use outline::Outline;
pub(crate) use tokens::{Edges, Tokens};
pub(crate) use traits::TraitTable;
pub use traits::{
    Caster, DataInterface, Dyn, Implied, InterfaceField, OpInterface, StaticInterface, Trait, TraitDef,
    TraitUse,
};

/// Static data that the floor which owns its type finds by downcasting.
#[doc(hidden)]
pub type Hook = &'static (dyn Any + Send + Sync);

pub(crate) fn find_hook<T: Any>(hooks: &[Hook]) -> Option<&'static T> {
    hooks.iter().find_map(|&hook| hook.downcast_ref())
}

/// Where a definition stands in the Rust source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The file, as `file!()` gives it.
    pub file: &'static str,
    /// The line.
    pub line: u32,
}

impl Place {
    const NOWHERE: Place = Place { file: "", line: 0 };
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A definition's dense number, given when the registry loads.
#[doc(hidden)]
#[derive(Debug)]
pub struct Slot(AtomicU32);

impl Slot {
    pub const fn unset() -> Slot {
        Slot(AtomicU32::new(u32::MAX))
    }

    /// The number; one that is out of every table's range while there is none.
    #[inline]
    pub(crate) fn get(&self) -> usize {
        self.0.load(Ordering::Relaxed) as usize
    }

    /// Gives it the number `next`, unless it has one.
    pub(crate) fn assign(&self, next: impl FnOnce() -> usize) -> usize {
        if self.get() == u32::MAX as usize {
            // Of two racing threads the first wins, and both read its number.
            let _ = self.0.compare_exchange(u32::MAX, next() as u32, Ordering::Relaxed, Ordering::Relaxed);
        }
        self.get()
    }
}
