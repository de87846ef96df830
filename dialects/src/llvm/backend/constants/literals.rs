//! The constant that an attribute stands for.

use std::rc::Rc;

use odessa::prelude::*;
use odessa::{
    ComplexType, DenseArrayAttr, DenseElementsAttr, DenseResourceAttr, Float, FloatAttr, Int, IntegerAttr,
    Scalar, Signedness, SparseElementsAttr, SymbolRefAttr,
};

use super::{Constant, Evaluator, Filling, Members, dense_at, scalar_count};
use crate::llvm::backend::{deeper, ensure_fits};
use crate::llvm::{DsoLocalEquivalentAttr, PoisonAttr, UndefAttr, ZeroAttr};

pub(super) fn literal<'ir, E: Evaluator<'ir>>(
    target: &mut E,
    value: Attribute,
    ty: Type,
) -> Result<Constant<E::Symbolic>> {
    let cx = target.ir();
    let unfit = || odessa::error!("can't be translated, since {value} is no constant of the type {ty}");
    if value.is::<UndefAttr>(cx) {
        Ok(Constant::Filled(Filling::Undef))
    } else if value.is::<PoisonAttr>(cx) {
        Ok(Constant::Filled(Filling::Poison))
    } else if value.is::<ZeroAttr>(cx) {
        Ok(Constant::Filled(Filling::Zero))
    } else if let Some(integer) = value.get::<IntegerAttr>(cx) {
        let width = ty.int_width(cx).ok_or_else(unfit)?;
        let is_unsigned =
            integer.value.width() == 1 || integer.ty.signedness(cx) == Some(Signedness::Unsigned);
        let resize = if is_unsigned { Int::resize_unsigned } else { Int::resize_signed };
        Ok(Constant::Scalar(resize(&integer.value, width).into()))
    } else if let Some(float) = value.get::<FloatAttr>(cx) {
        Ok(Constant::Scalar(float.value.into()))
    } else if let Some(reference) = value.get::<SymbolRefAttr>(cx) {
        target.address(reference.leaf().text(cx))
    } else if let Some(equivalent) = value.get::<DsoLocalEquivalentAttr>(cx) {
        target.local_equivalent(equivalent.sym.value(cx))
    } else if let Some(elements) = value.as_array(cx) {
        let members = Members::of(cx, ty).filter(|members| members.len() == elements.len() as u64);
        let members = members.ok_or_else(unfit)?;
        let parts = elements
            .iter()
            .zip(0..)
            .map(|(&element, at)| deeper(|| literal(target, element, members.ty(at))));
        Ok(Constant::Parts(Rc::new(parts.collect::<Result<_>>()?)))
    } else {
        let dense = as_dense(cx, value)?.filter(|&dense| number_count(cx, dense) == scalar_count(cx, ty));
        dense.and_then(|dense| dense_at(cx, dense, 0, ty)).ok_or_else(unfit)
    }
}

fn number_count(cx: &Context, dense: Attribute) -> Option<u64> {
    let ty = dense.get::<DenseElementsAttr>(cx)?.ty;
    ty.element_count(cx)?.checked_mul(numbers_per_element(cx, ty))
}

fn numbers_per_element(cx: &Context, shaped: Type) -> u64 {
    if shaped.element_type_or_self(cx).is::<ComplexType>(cx) { 2 } else { 1 }
}

/// The same numbers as dense elements, for every attribute that holds a row of them.
fn as_dense(cx: &Context, value: Attribute) -> Result<Option<Attribute>> {
    let row = |element, length: usize, data: &[u8]| {
        Attribute::new(
            cx,
            DenseElementsAttr { ty: Type::tensor(cx, [length as i64], element)?, data: data.into() },
        )
    };
    Ok(Some(if value.is::<DenseElementsAttr>(cx) {
        value
    } else if let Some(text) = value.as_text(cx) {
        row(Type::I8, text.as_bytes().len(), text.as_bytes())?
    } else if let Some(array) = value.get::<DenseArrayAttr>(cx) {
        row(array.element, array.len, &array.data)?
    } else if let Some(stored) = value.get::<DenseResourceAttr>(cx) {
        let Some(blob) = stored.resource.blob(cx) else {
            bail!("can't be translated without the data of {value}")
        };
        Attribute::new(cx, DenseElementsAttr { ty: stored.ty, data: blob.data.clone() })?
    } else if let Some(sparse) = value.get::<SparseElementsAttr>(cx) {
        return densify(cx, sparse);
    } else {
        return Ok(None);
    }))
}

fn densify(cx: &Context, sparse: &SparseElementsAttr) -> Result<Option<Attribute>> {
    let [indices, values] = [sparse.indices, sparse.values].map(|attr| attr.get::<DenseElementsAttr>(cx));
    let (Some(indices), Some(values), Some(shape)) = (indices, values, sparse.ty.shape(cx)) else {
        return Ok(None);
    };
    let width = numbers_per_element(cx, sparse.ty) as usize;
    let count = sparse.ty.element_count(cx).unwrap_or(u64::MAX);
    ensure_fits(count.saturating_mul((width * size_of::<Scalar>()) as u64))?;

    let element = sparse.ty.element_type_or_self(cx);
    let number = element.get::<ComplexType>(cx).map_or(element, |complex| complex.element);
    let zero: Scalar = match number.float_format(cx) {
        Some(format) => Float::new(format, 0.0).into(),
        None => Int::zero(number.int_width(cx).unwrap_or(64)).into(),
    };
    let mut all = vec![zero; count as usize * width];
    let mut coordinates = indices.scalars(cx);
    let mut numbers = values.scalars(cx);
    for _ in 0..values.ty.element_count(cx).unwrap_or(0).min(count) {
        let mut position = 0;
        for dim in shape {
            let Some(Scalar::Int(coordinate)) = coordinates.next() else { return Ok(None) };
            position = position * dim.to_stored() + coordinate.wrapping_i64();
        }
        for (slot, number) in all.iter_mut().skip(position as usize * width).take(width).zip(&mut numbers) {
            *slot = number;
        }
    }
    Attribute::dense(cx, sparse.ty, all).map(Some)
}
