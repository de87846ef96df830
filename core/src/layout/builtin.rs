//! The layouts of builtin types, by MLIR's rules.

use super::data_layout::{in_bits, too_large};
use super::{DataLayout, Layout};
use crate::ir::{Attribute, ComplexType, Context, DenseElementsAttr, Result, Scalar, Type, VectorType};
use crate::{bail, ensure, error};

const DEFAULT_INDEX_WIDTH: u32 = 64;

pub(super) fn layout(cx: &Context, ty: Type, target: &mut DataLayout) -> Result<Layout> {
    if ty == Type::INDEX {
        let Some(entry) = target.entry(ty) else { return integer(cx, DEFAULT_INDEX_WIDTH, target) };
        let width = entry.as_i64(cx).and_then(|width| u32::try_from(width).ok());
        integer(cx, width.ok_or_else(|| error!("expected the width of 'index', found {entry}"))?, target)
    } else if let Some(width) = ty.int_width(cx) {
        integer(cx, width, target)
    } else if let Some(format) = ty.float_format(cx) {
        let width = u64::from(format.width());
        match target.entry(ty) {
            Some(entry) => from_entry(cx, width, entry),
            None => Ok(Layout::new(width, natural_alignment(width))),
        }
    } else if let Some(complex) = ty.get::<ComplexType>(cx) {
        target.record(cx, &[complex.element; 2], false)
    } else if let Some(vector) = ty.get::<VectorType>(cx) {
        ensure!(!vector.is_scalable(), "{ty} is scalable, so its size is known only at run time");
        fixed_vector(cx, vector, target)
    } else {
        bail!("{ty} has no layout; a dialect's type gets one from the interface `HasLayout`")
    }
}

/// It follows the entry of the narrowest integer that is no narrower, or else that of the widest.
fn integer(cx: &Context, width: u32, target: &DataLayout) -> Result<Layout> {
    let others = target.entries().iter().filter(|(key, _)| *key != Type::INDEX);
    let mut entries: Vec<_> = others.filter_map(|&(key, entry)| Some((key.int_width(cx)?, entry))).collect();
    entries.sort_by_key(|&(width, _)| width);
    let nearest = entries.iter().find(|&&(other, _)| other >= width).or(entries.last());
    let width = u64::from(width);
    if let Some(&(_, entry)) = nearest {
        return from_entry(cx, width, entry);
    }
    let natural = natural_alignment(width);
    // As in LLVM's default layout, wide integers need only four bytes.
    let alignment = if width < 64 { natural } else { 4 };
    Ok(Layout::new(width, alignment).preferring(natural))
}

/// The innermost dimension is padded to a power of two.
fn fixed_vector(cx: &Context, vector: &VectorType, target: &mut DataLayout) -> Result<Layout> {
    let mut sizes = vector.shape.iter().map(|dim| dim.to_stored().unsigned_abs());
    let row = sizes.next_back().unwrap_or(1).next_power_of_two();
    let count = sizes.try_fold(row, u64::checked_mul).ok_or_else(too_large)?;
    let size = target.of(cx, vector.element)?.size().checked_mul(count).ok_or_else(too_large)?;
    let size_in_bits = in_bits(size)?;
    Ok(Layout::new(size_in_bits, natural_alignment(size_in_bits)))
}

/// The entry holds the alignment in bits, and perhaps the preferred one.
fn from_entry(cx: &Context, size_in_bits: u64, entry: Attribute) -> Result<Layout> {
    let scalars = entry.get::<DenseElementsAttr>(cx).into_iter().flat_map(|dense| dense.scalars(cx).take(2));
    let bits: Option<Vec<u64>> = scalars
        .map(|scalar| match scalar {
            Scalar::Int(bits) => bits.to_u64(),
            Scalar::Float(_) => None,
        })
        .collect();
    match bits.as_deref() {
        Some(&[required]) => Ok(Layout::new(size_in_bits, required / 8)),
        Some(&[required, preferred]) => Ok(Layout::new(size_in_bits, required / 8).preferring(preferred / 8)),
        _ => bail!("expected one or two alignments in bits, found {entry}"),
    }
}

fn natural_alignment(size_in_bits: u64) -> u64 {
    size_in_bits.div_ceil(8).next_power_of_two()
}
