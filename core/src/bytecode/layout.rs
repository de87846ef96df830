//! How the properties of a registered op are stored: as a row of values without names.
//!
//! The row follows from the op's definition, by MLIR's rule: the attributes sorted by name, then the plain properties
//! in the order of their fields, then the segment sizes. So a reader with another definition would misread it. Odessa
//! therefore stores each layout that it uses, once, in a string that nothing refers to, and reads by that.

use super::Codec;
use super::format::since;
use crate::ir::registry::Layout as Division;
use crate::ir::{Arity, AttrField, OPERAND_SEGMENTS, OpDef, RESULT_SEGMENTS};
use crate::text::props::{PropSyntax, Shape};

/// One value of the row.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub name: &'a [u8],
    pub storage: Storage,
}

/// How a value is stored.
#[derive(Clone)]
pub(super) enum Storage {
    /// The index of an attribute.
    Attribute,
    /// The same with a flag, or 0.
    OptionalAttribute,
    /// This many segment sizes, of which those that are 0 may be left out.
    Segments(usize),
    Integer {
        width: u32,
        is_signed: bool,
    },
    Bool,
    /// The index of a string.
    String,
    /// A count, and the elements of an array.
    List(Box<Storage>),
    /// A byte that is 0 or 1, and that many elements of an array.
    ShortList(Box<Storage>),
    /// A byte that says whether the value is there, and the value.
    Optional(Box<Storage>),
}

/// The byte that stands for each kind of [`Storage`] in a stored layout. Its parameters follow it.
pub(super) mod tag {
    pub const ATTRIBUTE: u8 = 0;
    pub const OPTIONAL_ATTRIBUTE: u8 = 1;
    pub const SEGMENTS: u8 = 2;
    pub const INTEGER: u8 = 3;
    pub const BOOL: u8 = 4;
    pub const STRING: u8 = 5;
    pub const LIST: u8 = 6;
    pub const SHORT_LIST: u8 = 7;
    pub const OPTIONAL: u8 = 8;
}

/// The row of `def` in that version of the format.
pub(super) fn layout_of(def: &'static OpDef, version: u64) -> Vec<Field<'static>> {
    let field = |name: &'static str, storage| Field { name: name.as_bytes(), storage };
    let mut attributes = Vec::new();
    let mut plain = Vec::new();
    for attr in def.attrs {
        let may_be_absent = attr.optional && !attr.default.is_some_and(|default| default.stored);
        match plain_storage(def, attr) {
            Some(storage) if may_be_absent => plain.push(field(attr.name, Storage::Optional(storage.into()))),
            Some(storage) => plain.push(field(attr.name, storage)),
            None if attr.optional => attributes.push(field(attr.name, Storage::OptionalAttribute)),
            None => attributes.push(field(attr.name, Storage::Attribute)),
        }
    }
    for operand in def.operands {
        if let Arity::Nested(lengths) = operand.arity {
            attributes.push(field(lengths, Storage::Attribute));
        }
    }
    let info = def.info();
    for (division, count, name, older_name) in [
        (info.operand_layout, def.operands.len(), OPERAND_SEGMENTS, "operand_segment_sizes"),
        (info.result_layout, def.results.len(), RESULT_SEGMENTS, "result_segment_sizes"),
    ] {
        if division == Division::Segmented && version >= since::SPARSE_SEGMENTS {
            plain.push(field(name, Storage::Segments(count)));
        } else if division == Division::Segmented {
            attributes.push(field(older_name, Storage::Attribute));
        }
    }
    attributes.sort_by_key(|field| field.name);
    attributes.append(&mut plain);
    attributes
}

/// How `field` is stored, if it is what MLIR calls a property and not an attribute.
fn plain_storage(def: &OpDef, field: &AttrField) -> Option<Storage> {
    if let Some(property) = PropSyntax::of(field.constraint.syntax) {
        return Some(storage_of(property.shape));
    }
    let width = (def.dialect)().interface::<dyn Codec>()?.bare_integer_width(def, field)?;
    Some(Storage::Integer { width, is_signed: false })
}

fn storage_of(shape: Shape) -> Storage {
    match shape {
        Shape::Attribute => Storage::Attribute,
        Shape::Integer { width, is_signed } => Storage::Integer { width, is_signed },
        Shape::Bool => Storage::Bool,
        Shape::String => Storage::String,
        Shape::List(element) => Storage::List(storage_of(*element).into()),
        Shape::Option(element) => Storage::ShortList(storage_of(*element).into()),
    }
}
