//! The constants of DWARF, which are stored as numbers and written by name.

use std::fmt;

use odessa::prelude::*;
use odessa::text::{ParamSyntax, Parser, Printer};

/// Runs of consecutive constants: the number of the first, and their names without the prefix.
type Runs = &'static [(u32, &'static str)];

fn each(runs: Runs) -> impl Iterator<Item = (u32, &'static str)> {
    runs.iter().flat_map(|&(first, names)| (first..).zip(names.split_ascii_whitespace()))
}

macro_rules! constants {
    ($(#[$doc:meta])* $name:ident { prefix: $prefix:literal, runs: $runs:expr $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(u32);

        impl $name {
            const RUNS: Runs = &$runs;

            /// The constant that is written so, with its prefix.
            pub fn from_name(name: &str) -> Option<Self> {
                let name = name.strip_prefix($prefix)?;
                each(Self::RUNS).find(|&(_, known)| known == name).map(|(number, _)| Self(number))
            }

            /// The constant of this number.
            pub fn from_number(number: u32) -> Option<Self> {
                each(Self::RUNS).any(|(known, _)| known == number).then_some(Self(number))
            }

            /// Its number.
            pub fn number(self) -> u32 {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let name = each(Self::RUNS).find(|&(number, _)| number == self.0).map_or("", |(_, name)| name);
                write!(f, "{}{name}", $prefix)
            }
        }

        impl odessa::Param for $name {}

        impl ParamSyntax for $name {
            fn parse(p: &mut Parser<'_>) -> Result<Self> {
                let Some(constant) = p.peek_keyword().and_then(Self::from_name) else {
                    return Err(p.expected(concat!("one of DWARF's constants '", $prefix, "…'")));
                };
                p.keyword()?;
                Ok(constant)
            }

            fn print(&self, p: &mut Printer<'_>) {
                p.display(self);
            }
        }
    };
}

constants! {
    /// What an entry describes, such as `DW_TAG_pointer_type`.
    DwarfTag {
        prefix: "DW_TAG_",
        runs: [
            (0x00, "null array_type class_type entry_point enumeration_type formal_parameter"),
            (0x08, "imported_declaration"),
            (0x0a, "label lexical_block"),
            (0x0d, "member"),
            (0x0f, "pointer_type reference_type compile_unit string_type structure_type"),
            (0x15, "subroutine_type typedef union_type unspecified_parameters variant common_block common_inclusion
                    inheritance inlined_subroutine module ptr_to_member_type set_type subrange_type with_stmt
                    access_declaration base_type catch_block const_type constant enumerator file_type friend
                    namelist namelist_item packed_type subprogram template_type_parameter template_value_parameter
                    thrown_type try_block variant_part variable volatile_type dwarf_procedure restrict_type
                    interface_type namespace imported_module unspecified_type partial_unit imported_unit"),
            (0x3f, "condition shared_type type_unit rvalue_reference_type template_alias coarray_type
                    generic_subrange dynamic_type atomic_type call_site call_site_parameter skeleton_unit
                    immutable_type"),
            (0x4081, "MIPS_loop"),
            (0x4101, "format_label function_template class_template GNU_BINCL GNU_EINCL GNU_template_template_param
                      GNU_template_parameter_pack GNU_formal_parameter_pack GNU_call_site GNU_call_site_parameter"),
            (0x4200, "APPLE_property SUN_function_template SUN_class_template SUN_struct_template SUN_union_template
                      SUN_indirect_inheritance SUN_codeflags SUN_memop_info SUN_omp_child_func SUN_rtti_descriptor
                      SUN_dtor_info SUN_dtor SUN_f90_interface SUN_fortran_vax_structure"),
            (0x42ff, "SUN_hi LLVM_ptrauth_type"),
            (0x5101, "ALTIUM_circ_type ALTIUM_mwa_circ_type ALTIUM_rev_carry_type"),
            (0x5111, "ALTIUM_rom"),
            (0x6000, "LLVM_annotation"),
            (0x8004, "GHS_namespace GHS_using_namespace GHS_using_declaration GHS_template_templ_param"),
            (0x8765, "UPC_shared_type UPC_strict_type UPC_relaxed"),
            (0xa000, "PGI_kanji_type"),
            (0xa020, "PGI_interface_block"),
            (0xb000, "BORLAND_property BORLAND_Delphi_string BORLAND_Delphi_dynamic_array BORLAND_Delphi_set
                      BORLAND_Delphi_variant"),
        ],
    }
}

constants! {
    /// A source language, such as `DW_LANG_C11`.
    DwarfLanguage {
        prefix: "DW_LANG_",
        runs: [
            (0x01, "C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95
                    Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03
                    C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript
                    BLISS Kotlin Zig Crystal"),
            (0x2a, "C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP Assembly C_sharp Mojo GLSL
                    GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL"),
            (0x3d, "Metal"),
            (0x40, "Ruby Move Hylo"),
            (0x8001, "Mips_Assembler"),
            (0x8e57, "GOOGLE_RenderScript"),
            (0xb000, "BORLAND_Delphi"),
        ],
    }
}

constants! {
    /// How the bits of a basic type are read, such as `DW_ATE_signed`.
    DwarfEncoding {
        prefix: "DW_ATE_",
        runs: [
            (0x01, "address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float
                    packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII"),
            (0x81, "HP_complex_float HP_float128 HP_complex_float128 HP_floathpintel HP_imaginary_float90
                    HP_imaginary_float128"),
        ],
    }
}

constants! {
    /// How a function is called, such as `DW_CC_normal`.
    DwarfCallingConvention {
        prefix: "DW_CC_",
        runs: [
            (0x01, "normal program nocall pass_by_reference pass_by_value"),
            (0x40, "GNU_renesas_sh GNU_borland_fastcall_i386"),
            (0xb0, "BORLAND_safecall BORLAND_stdcall BORLAND_pascal BORLAND_msfastcall BORLAND_msreturn
                    BORLAND_thiscall BORLAND_fastcall"),
            (0xc0, "LLVM_vectorcall LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP LLVM_IntelOclBicc
                    LLVM_SpirFunction LLVM_DeviceKernel LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll LLVM_X86RegCall
                    LLVM_M68kRTD LLVM_PreserveNone LLVM_RISCVVectorCall LLVM_SwiftTail LLVM_RISCVVLSCall"),
            (0xff, "GDB_IBM_OpenCL"),
        ],
    }
}

constants! {
    /// A step of an expression, such as `DW_OP_deref`.
    DwarfOperation {
        prefix: "DW_OP_",
        runs: [
            (0x03, "addr"),
            (0x06, "deref"),
            (0x08, "const1u const1s const2u const2s const4u const4s const8u const8s constu consts dup drop over pick
                    swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor bra eq ge
                    gt le lt ne skip"),
            (0x30, "lit0 lit1 lit2 lit3 lit4 lit5 lit6 lit7 lit8 lit9 lit10 lit11 lit12 lit13 lit14 lit15 lit16 lit17
                    lit18 lit19 lit20 lit21 lit22 lit23 lit24 lit25 lit26 lit27 lit28 lit29 lit30 lit31"),
            (0x50, "reg0 reg1 reg2 reg3 reg4 reg5 reg6 reg7 reg8 reg9 reg10 reg11 reg12 reg13 reg14 reg15 reg16 reg17
                    reg18 reg19 reg20 reg21 reg22 reg23 reg24 reg25 reg26 reg27 reg28 reg29 reg30 reg31"),
            (0x70, "breg0 breg1 breg2 breg3 breg4 breg5 breg6 breg7 breg8 breg9 breg10 breg11 breg12 breg13 breg14
                    breg15 breg16 breg17 breg18 breg19 breg20 breg21 breg22 breg23 breg24 breg25 breg26 breg27 breg28
                    breg29 breg30 breg31"),
            (0x90, "regx fbreg bregx piece deref_size xderef_size nop push_object_address call2 call4 call_ref
                    form_tls_address call_frame_cfa bit_piece implicit_value stack_value implicit_pointer addrx constx
                    entry_value const_type regval_type deref_type xderef_type convert reinterpret"),
            (0xe0, "GNU_push_tls_address HP_is_value HP_fltconst4 HP_fltconst8 HP_mod_range HP_unmod_range HP_tls"),
            (0xe8, "INTEL_bit_piece LLVM_user"),
            (0xed, "WASM_location WASM_location_int"),
            (0xf0, "APPLE_uninit"),
            (0xf2, "GNU_implicit_pointer GNU_entry_value"),
            (0xf8, "PGI_omp_thread_num"),
            (0xfb, "GNU_addr_index GNU_const_index"),
            (0x1000, "LLVM_fragment LLVM_convert LLVM_tag_offset LLVM_entry_value LLVM_implicit_pointer LLVM_arg
                      LLVM_extract_bits_sext LLVM_extract_bits_zext"),
        ],
    }
}

impl DwarfTag {
    /// That of an entry which gives none.
    pub const NONE: Self = Self(0);
}

impl DwarfEncoding {
    /// That of a type which gives none.
    pub const NONE: Self = Self(0);
}

impl DwarfCallingConvention {
    /// That of a signature which gives none.
    pub const NONE: Self = Self(0);
}

impl DwarfOperation {
    pub(super) const CONVERT: Self = Self(0x1001);
}
