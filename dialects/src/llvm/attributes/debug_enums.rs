//! The enums and flags of debug information.

#![allow(missing_docs, reason = "a case means what its keyword does in LLVM")]

use odessa::prelude::*;

/// How much debug information a unit has.
#[enum_def(int = i64)]
#[non_exhaustive]
pub enum DiEmissionKind {
    #[case(name = "None")]
    None,
    #[case(name = "Full")]
    Full,
    #[case(name = "LineTablesOnly")]
    LineTablesOnly,
    #[case(name = "DebugDirectivesOnly")]
    DebugDirectivesOnly,
}

/// Which index of names a unit has.
#[enum_def(int = i64)]
#[non_exhaustive]
pub enum DiNameTableKind {
    #[case(name = "Default")]
    Default,
    #[case(name = "GNU")]
    Gnu,
    #[case(name = "None")]
    None,
    #[case(name = "Apple")]
    Apple,
}

/// What is special about a type, a member or a variable.
#[enum_def(flags, quoted)]
pub enum DiFlags {
    #[case(name = "Zero")]
    Zero = 0,
    #[case(name = "Private", aliases = ["Bit0"])]
    Private,
    #[case(name = "Protected", aliases = ["Bit1"])]
    Protected,
    #[case(name = "FwdDecl")]
    FwdDecl,
    #[case(name = "AppleBlock")]
    AppleBlock,
    #[case(name = "ReservedBit4")]
    ReservedBit4,
    #[case(name = "Virtual")]
    Virtual,
    #[case(name = "Artificial")]
    Artificial,
    #[case(name = "Explicit")]
    Explicit,
    #[case(name = "Prototyped")]
    Prototyped,
    #[case(name = "ObjcClassComplete")]
    ObjcClassComplete,
    #[case(name = "ObjectPointer")]
    ObjectPointer,
    #[case(name = "Vector")]
    Vector,
    #[case(name = "StaticMember")]
    StaticMember,
    #[case(name = "LValueReference")]
    LValueReference,
    #[case(name = "RValueReference")]
    RValueReference,
    #[case(name = "ExportSymbols")]
    ExportSymbols,
    /// MLIR has one bit for the three kinds, and writes them all.
    #[case(
        name = "SingleInheritance|MultipleInheritance|VirtualInheritance",
        aliases = ["SingleInheritance", "MultipleInheritance", "VirtualInheritance"]
    )]
    Inheritance,
    #[case(name = "IntroducedVirtual")]
    IntroducedVirtual = 1 << 18,
    #[case(name = "BitField")]
    BitField,
    #[case(name = "NoReturn")]
    NoReturn,
    #[case(name = "TypePassByValue")]
    TypePassByValue = 1 << 22,
    #[case(name = "TypePassByReference")]
    TypePassByReference,
    #[case(name = "EnumClass")]
    EnumClass,
    #[case(name = "Thunk")]
    Thunk,
    #[case(name = "NonTrivial")]
    NonTrivial,
    #[case(name = "BigEndian")]
    BigEndian,
    #[case(name = "LittleEndian")]
    LittleEndian,
    #[case(name = "AllCallsDescribed")]
    AllCallsDescribed,
    #[case(name = "Public", group = [Private, Protected])]
    Public,
}

/// What is special about a function.
#[enum_def(flags, quoted)]
pub enum DiSubprogramFlags {
    #[case(name = "Virtual")]
    Virtual,
    #[case(name = "PureVirtual")]
    PureVirtual,
    #[case(name = "LocalToUnit")]
    LocalToUnit,
    #[case(name = "Definition")]
    Definition,
    #[case(name = "Optimized")]
    Optimized,
    #[case(name = "Pure")]
    Pure,
    #[case(name = "Elemental")]
    Elemental,
    #[case(name = "Recursive")]
    Recursive,
    #[case(name = "MainSubprogram")]
    MainSubprogram,
    #[case(name = "Deleted")]
    Deleted,
    #[case(name = "ObjCDirect")]
    ObjCDirect = 1 << 11,
}
