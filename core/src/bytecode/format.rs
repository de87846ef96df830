//! The numbers of the format, which reading and writing share.
//!
//! A file is the magic number, a version, the name of what wrote it, and sections in any order. The ops are in one
//! section, and name all else by its index in a table: strings, dialects, the names of ops, attributes, types, lists of
//! properties and resources. An entry of the attributes or types is either text or its dialect's own encoding.
//!
//! Odessa adds two things that MLIR passes over: the [layouts](super::layout) of properties, and [`DISTINCT_COMMENT`].

use crate::ir::FloatFormat;

pub(crate) const MAGIC: &[u8] = b"ML\xEFR";
/// The version that is written, and the newest that is read.
pub(crate) const VERSION: u64 = 6;
/// What fills the room before something aligned.
pub(super) const PADDING: u8 = 0xCB;
/// The bit of a section's first byte that says that an alignment follows its length.
pub(super) const ALIGNED: u8 = 0x80;
/// How the first string starts if the rest of it is the layouts. In MLIR's files that string is a dialect's name.
pub(super) const LAYOUTS_PREFIX: &[u8] = b"odessa\0";
/// Each text entry numbers its distinct attributes from 0. After this comment follows, for each of those numbers, the
/// index of that attribute in the file. MLIR writes none, and so splits an attribute that several entries hold.
pub(super) const DISTINCT_COMMENT: &str = " // distinct";

/// The first version that has each feature.
pub(super) mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    pub const SECTIONS_OF_REGIONS: u64 = 2;
    pub const USE_LIST_ORDERS: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub const COUNT_OF_OP_NAMES: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const SPARSE_SEGMENTS: u64 = 6;
}

pub(super) mod section {
    pub const STRINGS: u8 = 0;
    pub const DIALECTS: u8 = 1;
    pub const ENTRIES: u8 = 2;
    pub const ENTRY_SIZES: u8 = 3;
    pub const OPS: u8 = 4;
    pub const RESOURCES: u8 = 5;
    pub const RESOURCE_SIZES: u8 = 6;
    pub const DIALECT_VERSION: u8 = 7;
    pub const PROPERTIES: u8 = 8;

    /// What each section holds, by its id.
    pub const CONTENTS: [&str; 9] = [
        "strings",
        "dialects",
        "attributes and types",
        "the sizes of attributes and types",
        "ops",
        "resources",
        "the sizes of resources",
        "a dialect's version",
        "properties",
    ];
}

/// The bits that say which parts an op has.
pub(super) mod has {
    pub const ATTRIBUTES: u8 = 1;
    pub const RESULTS: u8 = 1 << 1;
    pub const OPERANDS: u8 = 1 << 2;
    pub const SUCCESSORS: u8 = 1 << 3;
    pub const REGIONS: u8 = 1 << 4;
    pub const USE_LIST_ORDERS: u8 = 1 << 5;
    pub const PROPERTIES: u8 = 1 << 6;
    pub const UNKNOWN_PART: u8 = 1 << 7;
}

pub(super) mod resource_kind {
    pub const BLOB: u8 = 0;
    pub const BOOL: u8 = 1;
    pub const STRING: u8 = 2;
}

/// The number that starts the encoding of each builtin attribute.
pub(super) mod attribute_code {
    pub const ARRAY: u64 = 0;
    pub const DICTIONARY: u64 = 1;
    pub const STRING: u64 = 2;
    pub const TYPED_STRING: u64 = 3;
    pub const SYMBOL: u64 = 4;
    pub const NESTED_SYMBOL: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const UNIT: u64 = 7;
    pub const INTEGER: u64 = 8;
    pub const FLOAT: u64 = 9;
    pub const CALL_SITE: u64 = 10;
    pub const FILE_POINT: u64 = 11;
    pub const FUSED: u64 = 12;
    pub const FUSED_WITH_METADATA: u64 = 13;
    pub const NAMED_LOCATION: u64 = 14;
    pub const UNKNOWN_LOCATION: u64 = 15;
    pub const DENSE_RESOURCE: u64 = 16;
    pub const DENSE_ARRAY: u64 = 17;
    pub const DENSE_ELEMENTS: u64 = 18;
    pub const DENSE_STRINGS: u64 = 19;
    pub const SPARSE: u64 = 20;
    pub const DISTINCT: u64 = 21;
    pub const FILE_RANGE: u64 = 22;
}

/// The number that starts the encoding of each builtin type but the floats.
pub(super) mod type_code {
    pub const INTEGER: u64 = 0;
    pub const INDEX: u64 = 1;
    pub const FUNCTION: u64 = 2;
    pub const COMPLEX: u64 = 9;
    pub const MEMREF: u64 = 10;
    pub const MEMREF_IN_SPACE: u64 = 11;
    pub const NONE: u64 = 12;
    pub const TENSOR: u64 = 13;
    pub const ENCODED_TENSOR: u64 = 14;
    pub const TUPLE: u64 = 15;
    pub const UNRANKED_MEMREF: u64 = 16;
    pub const UNRANKED_MEMREF_IN_SPACE: u64 = 17;
    pub const UNRANKED_TENSOR: u64 = 18;
    pub const VECTOR: u64 = 19;
    pub const SCALABLE_VECTOR: u64 = 20;
}

/// The floats that have a code. The others are stored as text.
pub(super) const FLOAT_CODES: [(u64, FloatFormat); 6] = [
    (3, FloatFormat::BF16),
    (4, FloatFormat::F16),
    (5, FloatFormat::F32),
    (6, FloatFormat::F64),
    (7, FloatFormat::F80),
    (8, FloatFormat::F128),
];
