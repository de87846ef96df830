//! All that the macros' expansions name. It is no part of the public API.
//!
//! An expansion is kept to tables and one-line methods, since it is compiled once for every definition. What takes more
//! code is here, and is compiled once.
#![allow(missing_docs)]

mod data;
mod fields;
mod hooks;
mod params;
mod traits;
mod upper;

pub use std::borrow::Cow;
pub use std::boxed::Box;
pub use std::string::String;
pub use std::vec::Vec;

pub use data::*;
pub use fields::*;
pub use hooks::*;
pub use inventory::submit;
pub use odessa_macros::{finish_attach, finish_op, finish_page, finish_table, finish_trait};
pub use params::*;
pub use traits::*;
pub use upper::*;

pub use crate::ir::definition::counts::Counted;
pub use crate::ir::definition::tokens::{Edges, Tokens, same_text};
pub use crate::ir::registry::AttachedTo;
pub use crate::ir::{
    Analyses, Arity, Attachment, AttrConstraint, AttrConstraintDef, AttrDefault, AttrField, AttrKind,
    AttrSyntax, Attribute, Block, Build, Builder, Builtin, Caster, Context, Count, DataDef, DataInterface,
    Dialect, DialectDef, Dyn, EnumCase, EnumCases, EnumDef, FieldRef, Hook, Implied, InterfaceField, Ir,
    Lists as OperandLists, Nested, Op, OpDef, OpInterface, OpKind, OpState, Outline, Param, ParamDef, Parts,
    Place, Region, RegionField, Registration, Relation, RelationKind, Result, StaticInterface,
    SuccessorField, Trait, TraitDef, TraitUse, Type, TypeConstraint, TypeConstraintDef, TypeKind, Value,
    ValueField, Verifiers,
};
pub use crate::text::data_format::{check_reads_back, is_at_closer, parse_pairs, print_with_body};
pub use crate::text::{DataSyntax, EnumKind, ParamSyntax, Parser, Printer};
pub use crate::{__flag_operations as flag_operations, __not_a_trait as not_a_trait};
