//! What a dialect may say about its bytecode.

use super::{Decoder, Encoder};
use crate::builtin::ModuleOp;
use crate::ir::{AttrField, Attribute, Ir, OpDef, Result, Type};
use crate::{bail, interface};

/// A dialect that stores some of its types and attributes in an encoding of its own, in place of their text.
///
/// Start each encoding with a number that tells its kind, and never give that number another meaning. A reader gets
/// any bytes at all: it must make values by the checked ways, such as [`Type::new`], and must not panic.
#[interface(on = Dialect)]
pub trait Codec {
    /// Writes `ty`, which is of this dialect. After `false`, what was written is dropped and its text is stored.
    ///
    /// A named type that has its body is always stored as text, since it may hold itself.
    fn write_type(&self, _ty: Type, _out: &mut Encoder<'_>) -> bool {
        false
    }

    /// Reads all that `write_type` wrote.
    fn read_type(&self, _input: &mut Decoder<'_>) -> Result<Type> {
        bail!("the dialect's `Codec` reads no types")
    }

    /// Like `write_type`, for an attribute.
    fn write_attribute(&self, _attr: Attribute, _out: &mut Encoder<'_>) -> bool {
        false
    }

    /// Reads all that `write_attribute` wrote.
    fn read_attribute(&self, _input: &mut Decoder<'_>) -> Result<Attribute> {
        bail!("the dialect's `Codec` reads no attributes")
    }

    /// The width of `field`, if it holds a signless integer of at most 64 bits that is to be stored as a bare number.
    /// That is for an `Attr` which is a property in the op's definition in MLIR. A `Prop` is stored so anyway.
    fn bare_integer_width(&self, _op: &OpDef, _field: &AttrField) -> Option<u32> {
        None
    }
}

/// A dialect whose files say which version of it wrote them, and are upgraded as they are read.
#[interface(on = Dialect)]
pub trait Versioned {
    /// Today's version, from 1. A file that names none has version 0, and one of a later version is refused.
    fn version(&self) -> u64;

    /// Brings `root`, which was read from a file of the older version `from`, up to date.
    ///
    /// The file's ops of this dialect need not fit today's definitions, so here they are unregistered, with all their
    /// attributes in their dictionaries. Change those attributes, or replace the ops. Each that is left then becomes
    /// today's op of its name, and the IR is verified.
    fn upgrade(&self, root: ModuleOp, from: u64, ir: &mut Ir) -> Result;
}
