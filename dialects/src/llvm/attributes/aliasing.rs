//! What accesses to memory say of each other: scopes that do not alias, types (TBAA), and groups.

#![allow(missing_docs, reason = "a field means what the one of its name does in LLVM")]

use odessa::constraints::Has;
use odessa::prelude::*;
use odessa::{DistinctAttr, Text};

use crate::llvm::Llvm;

/// What tells one scope from another: a name, or a `distinct[0]<>`.
pub type ScopeId = AnyOf<(StringAttr, DistinctAttr)>;

/// A set of scopes that are compared with each other.
#[attr_def(
    dialect = Llvm,
    name = "alias_scope_domain",
    alias = "alias_scope_domain",
    format = "`<` struct(params) `>`"
)]
pub struct AliasScopeDomainAttr {
    pub id: Attribute,
    pub description: Option<Text>,
}

/// Accesses that list it in `alias_scopes` touch nothing that those do which list it in `noalias_scopes`.
#[attr_def(dialect = Llvm, name = "alias_scope", alias = "alias_scope", format = "`<` struct(params) `>`")]
pub struct AliasScopeAttr {
    pub id: Attr<ScopeId>,
    pub domain: Attr<AliasScopeDomainAttr>,
    pub description: Option<Text>,
}

/// A set of accesses, which a loop can declare to be independent between its iterations.
#[attr_def(dialect = Llvm, name = "access_group", alias = "access_group", format = "`<` struct(params) `>`")]
pub struct AccessGroupAttr {
    pub id: Attr<DistinctAttr>,
}

/// A root or a type in a tree of TBAA.
#[attr_trait]
#[derive(Debug)]
pub struct TbaaNode;

/// The root of one language's types.
#[attr_def(
    dialect = Llvm,
    name = "tbaa_root",
    alias = "tbaa_root",
    traits = [TbaaNode],
    format = "(`<` struct(params)^ `>`)?"
)]
pub struct TbaaRootAttr {
    pub id: Option<Text>,
}

/// A field of a type, or the parent of a scalar type.
#[attr_def(dialect = Llvm, name = "tbaa_member", format = "`<` params `>`")]
pub struct TbaaMemberAttr {
    pub type_desc: Attr<Has<TbaaNode>>,
    pub offset: i64,
}

/// The members of a type.
#[param_def(format = "`{` $list `}`")]
pub struct TbaaMembers {
    pub list: Vec<Attr<TbaaMemberAttr>>,
}

/// A type of the source language.
#[attr_def(
    dialect = Llvm,
    name = "tbaa_type_desc",
    alias = "tbaa_type_desc",
    traits = [TbaaNode],
    format = "`<` struct(params) `>`"
)]
pub struct TbaaTypeDescriptorAttr {
    pub id: Text,
    pub members: TbaaMembers,
}

/// Says that an access is to an `access_type`, at `offset` in a `base_type`.
#[attr_def(dialect = Llvm, name = "tbaa_tag", alias = "tbaa_tag", format = "`<` struct(params) `>`")]
pub struct TbaaTagAttr {
    pub base_type: Attr<TbaaTypeDescriptorAttr>,
    pub access_type: Attr<TbaaTypeDescriptorAttr>,
    pub offset: i64,
    #[field(default = false)]
    pub constant: bool,
}

/// Relaxes the memory model between accesses whose tags differ.
#[attr_def(
    dialect = Llvm,
    name = "mmra_tag",
    alias = "mmra_tag",
    format = "`<` $prefix `` `:` `` $suffix `>`"
)]
pub struct MmraTagAttr {
    pub prefix: Text,
    pub suffix: Text,
}
