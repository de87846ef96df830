//! Sparse elements.

use super::{DenseElementsAttr, DenseStringsAttr, Scalar};
use crate::ir::uniquer::builtin;
use crate::ir::{AttrKind, Attribute, Context, Dim, Result, Type};
use crate::{bail, ensure};

builtin! {
    /// `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`: elements that are zero but for the listed ones.
    pub struct SparseElementsAttr: AttrKind("sparse") {
        /// A shaped type with a static shape.
        pub ty: Type,
        /// Dense `i64` elements: a row of coordinates for each value. At rank 1 they may be a flat list.
        pub indices: Attribute,
        /// A flat list of dense elements or strings.
        pub values: Attribute,
    }

    fn verify(&self, cx: &Context) -> Result {
        let SparseElementsAttr { ty, indices, values } = *self;
        ty.constant_element_count(cx)?;
        let shape = ty.shape(cx).unwrap_or_default();
        let is_dense = values.is::<DenseElementsAttr>(cx) || values.is::<DenseStringsAttr>(cx);
        let values_type = values.ty(cx).filter(|own| is_dense && own.element_type(cx) == ty.element_type(cx));
        let Some(&[count]) = values_type.and_then(|own| own.shape(cx)) else {
            bail!("the values of sparse elements must be a flat list of the elements of {ty}");
        };
        let Some(indices) = indices.get::<DenseElementsAttr>(cx).filter(|it| it.ty.element_type(cx) == Some(Type::I64))
        else {
            bail!("the indices of sparse elements must be dense 'i64' elements");
        };
        let rank = shape.len();
        let found = indices.ty.shape(cx).unwrap_or_default();
        ensure!(
            found == [count, Dim::from(rank as i64)] || rank == 1 && found == [count],
            "{count} sparse values of {ty} need {count} indices of {rank} coordinates each, found {}",
            indices.ty
        );
        // All rows of a splat are the same, and there may be very many.
        let to_check = if indices.is_splat(cx) { rank } else { usize::MAX };
        for (coordinate, size) in indices.scalars(cx).take(to_check).zip(shape.iter().cycle()) {
            if let Scalar::Int(coordinate) = coordinate {
                let coordinate = coordinate.wrapping_i64();
                ensure!((0..size.to_stored()).contains(&coordinate), "the sparse index {coordinate} is outside {ty}");
            }
        }
        Ok(())
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}
