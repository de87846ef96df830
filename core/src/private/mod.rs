//! All that the macros' expansions name. It is no part of the public API.
#![allow(missing_docs)]

mod fields;
mod hooks;
mod traits;

pub use std::boxed::Box;
pub use std::vec::Vec;

pub use fields::*;
pub use hooks::*;
pub use inventory::submit;
pub use odessa_macros::{finish_attach, finish_op, finish_page, finish_table, finish_trait};
pub use traits::*;

pub use crate::__not_a_trait as not_a_trait;
pub use crate::ir::{
    Arity, Attachment, AttrConstraint, AttrConstraintDef, AttrDefault, AttrField, Attribute, Block, Build,
    Builder, Caster, Context, Count, DataInterface, Dialect, DialectDef, Dyn, FieldRef, Hook, Implied,
    InterfaceField, Ir, Lists as OperandLists, Op, OpDef, OpInterface, OpKind, OpState, Parts, Place, Region,
    RegionField, Registration, Relation, RelationKind, Result, SuccessorField, Trait, TraitDef, TraitUse,
    Type, TypeConstraint, TypeConstraintDef, Value, ValueField, Verifiers,
};
