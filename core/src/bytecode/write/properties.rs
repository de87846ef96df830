//! The table of properties, in which ops that have the same ones share an entry.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::Encoder;
use super::bytes::{Pieces, PushNumber};
use super::tables::UsedName;
use crate::bytecode::format::VERSION;
use crate::bytecode::layout::{Field, Storage, layout_of, tag};
use crate::ir::registry::OpInfo;
use crate::ir::{Attribute, Inherent, IntegerAttr, Ir, Op};

/// The most segments among which some may be left out, since an index has at most eight bits.
const MAX_SPARSE_SEGMENTS: usize = 256;

/// Each value of the row, with where the op has it.
pub(super) type Layout = Vec<(Field<'static>, Inherent)>;

/// What tells the properties of an op.
#[derive(PartialEq, Eq)]
struct Key<'a> {
    name_index: usize,
    inherent: &'a [Option<Attribute>],
    segments: &'a [u32],
}

impl Hash for Key<'_> {
    /// Most fields are empty, and to hash those too would cost 4 % of reading and writing a file.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name_index.hash(state);
        for (field, slot) in self.inherent.iter().enumerate() {
            if let Some(attr) = slot {
                (field, attr).hash(state);
            }
        }
        self.segments.iter().for_each(|size| size.hash(state));
    }
}

#[derive(Default)]
pub(super) struct Properties<'a> {
    indices: FxHashMap<Key<'a>, u64>,
    data: Vec<u8>,
}

impl<'a> Properties<'a> {
    /// The index of the properties of `op`, if it has any. `name` is that of the index `name_index`.
    #[inline]
    pub fn index(
        &mut self,
        op: Op,
        (name_index, name): (usize, &mut UsedName<'_>),
        ir: &'a Ir,
        out: &mut Encoder<'a>,
    ) -> Option<u64> {
        let inherent = op.inherent_slots(ir);
        let segments = op.segments(ir);
        if segments.is_empty() && inherent.iter().all(Option::is_none) {
            return None;
        }
        let next = self.indices.len() as u64;
        let index = self.indices.entry(Key { name_index, inherent, segments }).or_insert_with(|| {
            out.bytes.clear();
            match op.info(ir) {
                Some(info) => write_row(op, info, name.layout.get_or_insert_with(|| layout(info)), ir, out),
                None => op.properties(ir).into_iter().for_each(|whole| out.attribute(whole)),
            }
            self.data.push_count(out.bytes.len());
            self.data.extend_from_slice(&out.bytes);
            next
        });
        Some(*index)
    }

    pub fn into_section(self) -> Pieces<'a> {
        let mut section = Pieces::default();
        section.last.push_count(self.indices.len());
        section.append(self.data.into());
        section
    }
}

fn layout(info: &OpInfo) -> Layout {
    let fields = layout_of(info.def, VERSION).into_iter();
    fields.filter_map(|field| info.def.inherent(field.name).map(|place| (field, place))).collect()
}

fn write_row(op: Op, info: &OpInfo, layout: &Layout, ir: &Ir, out: &mut Encoder<'_>) {
    for (field, place) in layout {
        let lengths = || info.lengths(*place, op.segments(ir));
        match *place {
            Inherent::Field(index) => write_value(op.inherent_slots(ir)[index], &field.storage, out),
            Inherent::OperandSegments | Inherent::ResultSegments => write_segments(lengths(), out),
            Inherent::ListLengths(_) => {
                out.attribute(Attribute::i32_array(ir, lengths().iter().map(|length| length.cast_signed())));
            }
        }
    }
}

/// The field's constraint sees to it that `value` suits `storage`.
fn write_value(value: Option<Attribute>, storage: &Storage, out: &mut Encoder<'_>) {
    let cx = out.cx;
    match (storage, value) {
        (Storage::OptionalAttribute, _) => out.optional_attribute(value),
        (Storage::Optional(inner), _) => {
            out.boolean(value.is_some());
            write_value(value, inner, out);
        }
        (Storage::Segments(_), _) | (_, None) => {}
        (Storage::Attribute, Some(value)) => out.attribute(value),
        (&Storage::Integer { is_signed, .. }, Some(value)) => {
            let bits = value.get::<IntegerAttr>(cx).and_then(|IntegerAttr { value, .. }| {
                if is_signed { value.to_i64().map(i64::cast_unsigned) } else { value.to_u64() }
            });
            out.unsigned(bits.unwrap_or_default());
        }
        (Storage::Bool, Some(value)) => out.boolean(value == Attribute::TRUE),
        (Storage::String, Some(value)) => {
            out.string(value.as_text(cx).map_or(&[][..], |text| text.as_bytes()))
        }
        (Storage::List(element), Some(value)) => {
            out.list(value.as_array(cx).unwrap_or_default(), |out, &item| {
                write_value(Some(item), element, out)
            });
        }
        (Storage::ShortList(element), Some(value)) => {
            let item = value.as_array(cx).and_then(|items| items.first().copied());
            out.boolean(item.is_some());
            write_value(item, element, out);
        }
    }
}

/// Writes all sizes or, where at least half are 0, the others with their indices in their low bits.
fn write_segments(sizes: &[u32], out: &mut Encoder<'_>) {
    let used = || (0..).zip(sizes).filter(|&(_, &size)| size > 0);
    let count = used().count();
    if count > sizes.len() / 2 || sizes.len() > MAX_SPARSE_SEGMENTS {
        out.bytes.push_flagged(sizes.len() as u64, false);
        return sizes.iter().for_each(|&size| out.unsigned(size.into()));
    }
    out.bytes.push_flagged(count as u64, true);
    let Some((last, _)) = used().last() else { return };
    let index_bits = u64::BITS - u64::leading_zeros(last);
    out.unsigned(index_bits.into());
    used().for_each(|(index, &size)| out.unsigned(u64::from(size) << index_bits | index));
}

pub(super) fn write_layout(layout: &Layout, out: &mut Encoder<'_>) {
    out.list(layout, |out, (field, _)| {
        out.string(field.name);
        write_storage(&field.storage, &mut out.bytes);
    });
}

fn write_storage(storage: &Storage, bytes: &mut Vec<u8>) {
    let mut around = |tag, inner| {
        bytes.push(tag);
        write_storage(inner, bytes);
    };
    match storage {
        Storage::List(inner) => around(tag::LIST, inner),
        Storage::ShortList(inner) => around(tag::SHORT_LIST, inner),
        Storage::Optional(inner) => around(tag::OPTIONAL, inner),
        Storage::Attribute => bytes.push(tag::ATTRIBUTE),
        Storage::OptionalAttribute => bytes.push(tag::OPTIONAL_ATTRIBUTE),
        Storage::Bool => bytes.push(tag::BOOL),
        Storage::String => bytes.push(tag::STRING),
        &Storage::Segments(count) => {
            bytes.push(tag::SEGMENTS);
            bytes.push_count(count);
        }
        &Storage::Integer { width, is_signed } => {
            bytes.push(tag::INTEGER);
            bytes.push_flagged(width.into(), is_signed);
        }
    }
}
