//! The encodings that MLIR has for this dialect in bytecode: most debug information, and the annotations of loops.
//!
//! Each is a code and then the attribute's fields in order. They matter beyond size: MLIR keeps a distinct attribute
//! whole only where it is encoded, and not where it is a part of a text.

use odessa::bytecode::{Codec, Decoder, Encoder};
use odessa::prelude::*;
use odessa::{AttrConstraint, AttrField, OpDef, Text, error};

use super::Llvm;
use super::attributes::*;

/// Implements the two directions from one table. A field is stored as the [`Part`] of its type.
/// One after `without` has no place in the encoding, so an attribute that has it is stored as text.
macro_rules! encodings {
    ($($code:literal: $kind:ident { $($field:ident),* } $(without $missing:ident)?;)*) => {
        fn write(attr: Attribute, out: &mut Encoder<'_>) -> bool {
            $(if let Some(data) = attr.get::<$kind>(out.context()) {
                out.unsigned($code);
                $(data.$field.write(out);)*
                return true $(&& data.$missing.is_none())?;
            })*
            false
        }

        fn read(input: &mut Decoder<'_>) -> Result<Attribute> {
            match input.unsigned()? {
                $($code => Attribute::new(input.context(), $kind {
                    $($field: Part::read(input)?,)*
                    $($missing: None,)?
                }),)*
                code => bail!("no attribute of the dialect 'llvm' has the code {code}"),
            }
        }
    };
}

encodings! {
    0: DiBasicTypeAttr { tag, name, size_in_bits, encoding };
    1: DiCompileUnitAttr { id, source_language, file, producer, is_optimized, emission_kind, name_table_kind }
        without split_debug_filename;
    2: DiCompositeTypeAttr {
        rec_id, is_rec_self, tag, name, file, line, scope, base_type, flags, size_in_bits, align_in_bits,
        data_location, rank, allocated, associated, elements
    };
    3: DiDerivedTypeAttr {
        tag, name, base_type, size_in_bits, align_in_bits, offset_in_bits, dwarf_address_space, extra_data
    };
    4: DiExpressionElemAttr { opcode, arguments };
    5: DiExpressionAttr { operations };
    6: DiFileAttr { name, directory };
    7: DiGlobalVariableAttr { scope, name, linkage_name, file, line, ty, is_local_to_unit, is_defined, align_in_bits };
    8: DiGlobalVariableExpressionAttr { var, expr };
    9: DiImportedEntityAttr { tag, scope, entity, file, line, name, elements };
    10: DiLabelAttr { scope, name, file, line };
    11: DiLexicalBlockAttr { scope, file, line, column };
    12: DiLexicalBlockFileAttr { scope, file, discriminator };
    13: DiLocalVariableAttr { scope, name, file, line, arg, align_in_bits, ty, flags };
    14: DiNamespaceAttr { name, scope, export_symbols };
    15: DiSubprogramAttr {
        rec_id, is_rec_self, id, compile_unit, scope, name, linkage_name, file, line, scope_line, subprogram_flags,
        ty, retained_nodes, annotations
    };
    16: DiSubrangeAttr { count, lower_bound, upper_bound, stride };
    17: DiSubroutineTypeAttr { calling_convention, types };
    18: LoopAnnotationAttr {
        disable_nonforced, vectorize, interleave, unroll, unroll_and_jam, licm, distribute, pipeline, peeled,
        unswitch, must_progress, is_vectorized, start_loc, end_loc, parallel_accesses
    };
}

#[attach]
impl Codec for Llvm {
    fn write_attribute(&self, attr: Attribute, out: &mut Encoder<'_>) -> bool {
        write(attr, out)
    }

    fn read_attribute(&self, input: &mut Decoder<'_>) -> Result<Attribute> {
        read(input)
    }

    fn bare_integer_width(&self, _: &OpDef, field: &AttrField) -> Option<u32> {
        matches!(field.name, "overflowFlags" | "noWrapFlags").then_some(32)
    }
}

/// How a field of that Rust type is stored.
trait Part: Sized {
    fn write(&self, out: &mut Encoder<'_>);
    fn read(input: &mut Decoder<'_>) -> Result<Self>;
}

/// Implements `Part` for types that are stored as a number, from the conversions to and from that.
macro_rules! numbers {
    ($($($ty:ident),* => $to:expr, $from:expr;)*) => {$($(
        impl Part for $ty {
            fn write(&self, out: &mut Encoder<'_>) {
                let to: fn(Self) -> u64 = $to;
                out.unsigned(to(*self));
            }

            fn read(input: &mut Decoder<'_>) -> Result<Self> {
                let from: fn(u64) -> Option<Self> = $from;
                let number = input.unsigned()?;
                from(number).ok_or_else(|| error!("{number} is no value of `{}`", stringify!($ty)))
            }
        }
    )*)*};
}

numbers! {
    u64 => |number| number, Some;
    u32 => u64::from, |number| number.try_into().ok();
    DiEmissionKind, DiFlags, DiNameTableKind, DiSubprogramFlags => EnumKind::to_u64, EnumKind::from_u64;
    DwarfLanguage, DwarfOperation =>
        |constant| constant.number().into(), |number| Self::from_number(number.try_into().ok()?);
    DwarfCallingConvention, DwarfEncoding, DwarfTag =>
        |constant| constant.number().into(),
        |number| if number == 0 { Some(Self::NONE) } else { Self::from_number(number.try_into().ok()?) };
}

impl Part for bool {
    fn write(&self, out: &mut Encoder<'_>) {
        out.boolean(*self);
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        input.boolean()
    }
}

/// The lowest bit says whether it is there.
impl Part for Option<u32> {
    fn write(&self, out: &mut Encoder<'_>) {
        out.unsigned(self.map_or(0, |number| u64::from(number) << 1 | 1));
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        let bits = input.unsigned()?;
        let number = u32::try_from(bits >> 1).map_err(|_| error!("{} is no value of `u32`", bits >> 1))?;
        Ok((bits & 1 == 1).then_some(number))
    }
}

impl Part for Text {
    fn write(&self, out: &mut Encoder<'_>) {
        out.string(self);
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        input.string().map(Text::from)
    }
}

/// Unlike a string that is always there, it is stored as an attribute.
impl Part for Option<Text> {
    fn write(&self, out: &mut Encoder<'_>) {
        out.optional_attribute(self.as_ref().map(|text| Attribute::string(out.context(), text)));
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        let Some(attr) = input.optional_attribute()? else { return Ok(None) };
        let Some(text) = attr.as_text(input.context()) else { bail!("expected a string, found {attr}") };
        Ok(Some(text.clone()))
    }
}

impl Part for Option<Attribute> {
    fn write(&self, out: &mut Encoder<'_>) {
        out.optional_attribute(*self);
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        input.optional_attribute()
    }
}

impl<C: AttrConstraint> Part for Attr<C> {
    fn write(&self, out: &mut Encoder<'_>) {
        out.attribute(**self);
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        Attr::cast(input.context(), input.attribute()?)
    }
}

impl<C: AttrConstraint> Part for Option<Attr<C>> {
    fn write(&self, out: &mut Encoder<'_>) {
        out.optional_attribute(self.map(|attr| *attr));
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        input.optional_attribute()?.map(|attr| Attr::cast(input.context(), attr)).transpose()
    }
}

impl Part for Vec<u64> {
    fn write(&self, out: &mut Encoder<'_>) {
        write_list(self, out, |out, &number| out.unsigned(number));
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        read_list(input, Decoder::unsigned)
    }
}

/// Each element is stored as one that may be absent, and none is.
impl<C: AttrConstraint> Part for Vec<Attr<C>> {
    fn write(&self, out: &mut Encoder<'_>) {
        write_list(self, out, |out, &attr| Some(attr).write(out));
    }

    fn read(input: &mut Decoder<'_>) -> Result<Self> {
        read_list(input, |input| {
            Option::<Attr<C>>::read(input)?.ok_or_else(|| error!("an element of a list is absent"))
        })
    }
}

/// A list starts with a byte that says whether it has any items.
fn write_list<T>(items: &[T], out: &mut Encoder<'_>, write: impl FnMut(&mut Encoder<'_>, &T)) {
    out.boolean(!items.is_empty());
    if !items.is_empty() {
        out.list(items, write);
    }
}

fn read_list<'a, T>(
    input: &mut Decoder<'a>,
    read: impl FnMut(&mut Decoder<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    if input.boolean()? { input.list(read) } else { Ok(Vec::new()) }
}
