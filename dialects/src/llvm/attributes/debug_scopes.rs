//! Debug information: the scopes of the source program, and what is declared in them.

#![allow(missing_docs, reason = "a field means what the one of its name does in LLVM")]

use odessa::constraints::Has;
use odessa::prelude::*;
use odessa::{DistinctAttr, Text};

use super::{
    DiEmissionKind, DiExpressionAttr, DiFlags, DiNameTableKind, DiSubprogramFlags, DiSubroutineTypeAttr,
    DiType, DwarfLanguage, DwarfTag,
};
use crate::llvm::Llvm;

/// Debug information that others can list.
#[attr_trait]
#[derive(Debug)]
pub struct DiNode;

/// Debug information that things can be declared in.
#[attr_trait]
#[derive(Debug)]
pub struct DiScope;

/// Debug information that describes a variable.
#[attr_trait]
#[derive(Debug)]
pub struct DiVariable;

/// A source file.
#[attr_def(
    dialect = Llvm,
    name = "di_file",
    alias = "di_file",
    traits = [DiNode, DiScope],
    format = "`<` $name `in` $directory `>`"
)]
pub struct DiFileAttr {
    pub name: Text,
    pub directory: Text,
}

/// What one run of a compiler has read.
#[attr_def(
    dialect = Llvm,
    name = "di_compile_unit",
    alias = "di_compile_unit",
    traits = [DiNode, DiScope],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiCompileUnitAttr {
    pub id: Attr<DistinctAttr>,
    pub source_language: DwarfLanguage,
    pub file: Attr<DiFileAttr>,
    pub producer: Option<Text>,
    pub is_optimized: bool,
    pub emission_kind: DiEmissionKind,
    #[field(default = DiNameTableKind::Default)]
    pub name_table_kind: DiNameTableKind,
    pub split_debug_filename: Option<Text>,
}

/// A function. Inside itself it is one with its `rec_id` and `is_rec_self`.
#[attr_def(
    dialect = Llvm,
    name = "di_subprogram",
    alias = "di_subprogram",
    traits = [DiNode, DiScope],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiSubprogramAttr {
    pub rec_id: Option<Attr<DistinctAttr>>,
    #[field(default = false)]
    pub is_rec_self: bool,
    pub id: Option<Attr<DistinctAttr>>,
    pub compile_unit: Option<Attr<DiCompileUnitAttr>>,
    pub scope: Option<Attr<Has<DiScope>>>,
    pub name: Option<Text>,
    pub linkage_name: Option<Text>,
    pub file: Option<Attr<DiFileAttr>>,
    #[field(default = 0)]
    pub line: u32,
    #[field(default = 0)]
    pub scope_line: u32,
    #[field(default = DiSubprogramFlags::default())]
    pub subprogram_flags: DiSubprogramFlags,
    #[field(name = "type")]
    pub ty: Option<Attr<DiSubroutineTypeAttr>>,
    #[field(unbracketed)]
    pub retained_nodes: Vec<Attr<Has<DiNode>>>,
    #[field(unbracketed)]
    pub annotations: Vec<Attr<Has<DiNode>>>,
}

/// A block of statements.
#[attr_def(
    dialect = Llvm,
    name = "di_lexical_block",
    alias = "di_lexical_block",
    traits = [DiNode, DiScope],
    format = "`<` struct(params) `>`"
)]
pub struct DiLexicalBlockAttr {
    pub scope: Attr<Has<DiScope>>,
    pub file: Option<Attr<DiFileAttr>>,
    #[field(default = 0)]
    pub line: u32,
    #[field(default = 0)]
    pub column: u32,
}

/// A part of a block that is in another file, or is one of several on a line.
#[attr_def(
    dialect = Llvm,
    name = "di_lexical_block_file",
    alias = "di_lexical_block_file",
    traits = [DiNode, DiScope],
    format = "`<` struct(params) `>`"
)]
pub struct DiLexicalBlockFileAttr {
    pub scope: Attr<Has<DiScope>>,
    pub file: Option<Attr<DiFileAttr>>,
    pub discriminator: u32,
}

/// A module of the source language.
#[attr_def(
    dialect = Llvm,
    name = "di_module",
    alias = "di_module",
    traits = [DiNode, DiScope],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiModuleAttr {
    pub file: Option<Attr<DiFileAttr>>,
    pub scope: Option<Attr<Has<DiScope>>>,
    pub name: Option<Text>,
    pub config_macros: Option<Text>,
    pub include_path: Option<Text>,
    pub apinotes: Option<Text>,
    #[field(default = 0)]
    pub line: u32,
    #[field(default = false)]
    pub is_decl: bool,
}

/// A namespace.
#[attr_def(
    dialect = Llvm,
    name = "di_namespace",
    alias = "di_namespace",
    traits = [DiNode, DiScope],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiNamespaceAttr {
    pub name: Option<Text>,
    pub scope: Option<Attr<Has<DiScope>>>,
    pub export_symbols: bool,
}

/// A common block of Fortran.
#[attr_def(
    dialect = Llvm,
    name = "di_common_block",
    alias = "di_common_block",
    traits = [DiNode, DiScope],
    format = "`<` struct(params) `>`"
)]
pub struct DiCommonBlockAttr {
    pub scope: Attr<Has<DiScope>>,
    pub decl: Option<Attr<DiGlobalVariableAttr>>,
    pub name: Text,
    pub file: Option<Attr<DiFileAttr>>,
    #[field(default = 0)]
    pub line: u32,
}

/// A variable of a function; `arg` counts arguments from 1.
#[attr_def(
    dialect = Llvm,
    name = "di_local_variable",
    alias = "di_local_variable",
    traits = [DiNode, DiVariable],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiLocalVariableAttr {
    pub scope: Attr<Has<DiScope>>,
    pub name: Option<Text>,
    pub file: Option<Attr<DiFileAttr>>,
    #[field(default = 0)]
    pub line: u32,
    #[field(default = 0)]
    pub arg: u32,
    #[field(default = 0)]
    pub align_in_bits: u32,
    #[field(name = "type")]
    pub ty: Option<Attr<Has<DiType>>>,
    #[field(default = DiFlags::Zero)]
    pub flags: DiFlags,
}

/// A variable outside functions.
#[attr_def(
    dialect = Llvm,
    name = "di_global_variable",
    alias = "di_global_variable",
    traits = [DiNode, DiVariable],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiGlobalVariableAttr {
    pub scope: Option<Attr<Has<DiScope>>>,
    pub name: Option<Text>,
    pub linkage_name: Option<Text>,
    pub file: Attr<DiFileAttr>,
    pub line: u32,
    #[field(name = "type")]
    pub ty: Attr<Has<DiType>>,
    #[field(default = false)]
    pub is_local_to_unit: bool,
    #[field(default = false)]
    pub is_defined: bool,
    #[field(default = 0)]
    pub align_in_bits: u32,
}

/// A variable, and how to find it from the address of a global.
#[attr_def(
    dialect = Llvm,
    name = "di_global_variable_expression",
    alias = "di_global_variable_expression",
    format = "`<` struct(params) `>`"
)]
pub struct DiGlobalVariableExpressionAttr {
    pub var: Attr<DiGlobalVariableAttr>,
    pub expr: Option<Attr<DiExpressionAttr>>,
}

/// A label.
#[attr_def(
    dialect = Llvm,
    name = "di_label",
    alias = "di_label",
    traits = [DiNode],
    format = "`<` struct(params) `>`"
)]
pub struct DiLabelAttr {
    pub scope: Attr<Has<DiScope>>,
    pub name: Option<Text>,
    pub file: Option<Attr<DiFileAttr>>,
    #[field(default = 0)]
    pub line: u32,
}

/// What a scope imports.
#[attr_def(
    dialect = Llvm,
    name = "di_imported_entity",
    alias = "di_imported_entity",
    traits = [DiNode],
    format = "`<` struct(params) `>`"
)]
pub struct DiImportedEntityAttr {
    #[field(default = DwarfTag::NONE)]
    pub tag: DwarfTag,
    pub scope: Attr<Has<DiScope>>,
    pub entity: Attr<Has<DiNode>>,
    pub file: Option<Attr<DiFileAttr>>,
    #[field(default = 0)]
    pub line: u32,
    pub name: Option<Text>,
    #[field(unbracketed)]
    pub elements: Vec<Attr<Has<DiNode>>>,
}

/// A remark of the source on a declaration.
#[attr_def(dialect = Llvm, name = "di_annotation", traits = [DiNode], format = "`<` struct(params) `>`")]
pub struct DiAnnotationAttr {
    pub name: Text,
    pub value: Text,
}
