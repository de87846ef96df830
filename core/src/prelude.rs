//! What nearly every dialect needs: `use odessa::prelude::*;`.
//!
//! The traits here are a short list that will never grow, since a trait of your own can't shadow one that a
//! glob brings in. The others are in [`traits`](crate::traits) and [`interfaces`](crate::interfaces).

pub use crate::builtin::ModuleOp;
pub use crate::constraints::{
    AllOf, AnyAttr, AnyFloat, AnyInteger, AnyOf, AnyType, Attr, BoolAttr, F16, F32, F32Attr, F64, F64Attr,
    I1, I8, I16, I32, I32Attr, I64, I64Attr, Index, OpResult, Operand, SignlessInteger, Successor,
};
pub use crate::ir::{
    Attribute, Block, Build, Builder, Context, Diagnostic, Dialect, InsertPoint, Ir, Location, Op, OpKind,
    OpState, Region, Result, StringAttr, Type, UnitAttr, Value,
};
pub use crate::passes::Pass;
pub use crate::rewrite::{NoMatch, Rewrite, Rewriter, require};
pub use crate::text::{EnumKind, OpParser, OpPrinter};
pub use crate::traits::{Commutative, Pure, SameOperandsAndResultType, Terminator};
pub use crate::{
    attach, attr_def, attr_trait, bail, dialect, ensure, enum_def, interface, message, op, op_trait,
    param_def, pass, pattern, type_def, type_trait,
};
