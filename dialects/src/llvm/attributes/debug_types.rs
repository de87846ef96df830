//! Debug information: the types of the source language.

#![allow(missing_docs, reason = "a field means what the one of its name does in LLVM")]

use odessa::constraints::Has;
use odessa::prelude::*;
use odessa::{DistinctAttr, Text};

use super::{
    DiExpressionAttr, DiFileAttr, DiFlags, DiNode, DiScope, DiVariable, DwarfCallingConvention,
    DwarfEncoding, DwarfTag,
};
use crate::llvm::Llvm;

/// Debug information that describes a type.
#[attr_trait]
#[derive(Debug)]
pub struct DiType;

/// No type, as C's `void`.
#[attr_def(dialect = Llvm, name = "di_null_type", alias = "di_null_type", traits = [DiNode, DiType])]
pub struct DiNullTypeAttr;

/// A number, a character or a boolean.
#[attr_def(
    dialect = Llvm,
    name = "di_basic_type",
    alias = "di_basic_type",
    traits = [DiNode, DiType],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiBasicTypeAttr {
    #[field(default = DwarfTag::NONE)]
    pub tag: DwarfTag,
    pub name: Text,
    #[field(default = 0)]
    pub size_in_bits: u64,
    #[field(default = DwarfEncoding::NONE)]
    pub encoding: DwarfEncoding,
}

/// A struct, a union, an array or an enum. Inside itself it is one with its `rec_id` and `is_rec_self`.
#[attr_def(
    dialect = Llvm,
    name = "di_composite_type",
    alias = "di_composite_type",
    traits = [DiNode, DiScope, DiType],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiCompositeTypeAttr {
    pub rec_id: Option<Attr<DistinctAttr>>,
    #[field(default = false)]
    pub is_rec_self: bool,
    #[field(default = DwarfTag::NONE)]
    pub tag: DwarfTag,
    pub name: Option<Text>,
    pub file: Option<Attr<DiFileAttr>>,
    #[field(default = 0)]
    pub line: u32,
    pub scope: Option<Attr<Has<DiScope>>>,
    pub base_type: Option<Attr<Has<DiType>>>,
    #[field(default = DiFlags::Zero)]
    pub flags: DiFlags,
    #[field(default = 0)]
    pub size_in_bits: u64,
    #[field(default = 0)]
    pub align_in_bits: u64,
    pub data_location: Option<Attr<DiExpressionAttr>>,
    pub rank: Option<Attr<DiExpressionAttr>>,
    pub allocated: Option<Attr<DiExpressionAttr>>,
    pub associated: Option<Attr<DiExpressionAttr>>,
    #[field(unbracketed)]
    pub elements: Vec<Attr<Has<DiNode>>>,
}

/// A pointer, a qualified type, a member or another name for a type.
#[attr_def(
    dialect = Llvm,
    name = "di_derived_type",
    alias = "di_derived_type",
    traits = [DiNode, DiScope, DiType],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiDerivedTypeAttr {
    #[field(default = DwarfTag::NONE)]
    pub tag: DwarfTag,
    pub name: Option<Text>,
    pub base_type: Option<Attr<Has<DiType>>>,
    #[field(default = 0)]
    pub size_in_bits: u64,
    #[field(default = 0)]
    pub align_in_bits: u32,
    #[field(default = 0)]
    pub offset_in_bits: u64,
    pub dwarf_address_space: Option<u32>,
    pub extra_data: Option<Attr<Has<DiNode>>>,
}

/// A string, as Fortran's.
#[attr_def(
    dialect = Llvm,
    name = "di_string_type",
    alias = "di_string_type",
    traits = [DiNode, DiType],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiStringTypeAttr {
    #[field(default = DwarfTag::NONE)]
    pub tag: DwarfTag,
    pub name: Text,
    #[field(default = 0)]
    pub size_in_bits: u64,
    #[field(default = 0)]
    pub align_in_bits: u32,
    pub string_length: Option<Attr<Has<DiVariable>>>,
    pub string_length_exp: Option<Attr<DiExpressionAttr>>,
    pub string_location_exp: Option<Attr<DiExpressionAttr>>,
    #[field(default = DwarfEncoding::NONE)]
    pub encoding: DwarfEncoding,
}

/// A signature: the result's type, and then those of the arguments.
#[attr_def(
    dialect = Llvm,
    name = "di_subroutine_type",
    alias = "di_subroutine_type",
    traits = [DiNode, DiType],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiSubroutineTypeAttr {
    #[field(default = DwarfCallingConvention::NONE)]
    pub calling_convention: DwarfCallingConvention,
    #[field(unbracketed)]
    pub types: Vec<Attr<Has<DiType>>>,
}

/// The bounds of one dimension of an array.
#[attr_def(
    dialect = Llvm,
    name = "di_subrange",
    traits = [DiNode],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiSubrangeAttr {
    pub count: Option<Attribute>,
    pub lower_bound: Option<Attribute>,
    pub upper_bound: Option<Attribute>,
    pub stride: Option<Attribute>,
}

/// The bounds of every dimension of an array whose rank is not known.
#[attr_def(
    dialect = Llvm,
    name = "di_generic_subrange",
    traits = [DiNode],
    camel_case,
    format = "`<` struct(params) `>`"
)]
pub struct DiGenericSubrangeAttr {
    pub count: Option<Attribute>,
    pub lower_bound: Attribute,
    pub upper_bound: Option<Attribute>,
    pub stride: Attribute,
}
