//! Rules about shapes, which hold for tensors and memrefs alike.

use odessa::Dim;
use odessa::interfaces::Slice;
use odessa::prelude::*;

/// The shape of `value`; empty if it has no rank.
pub(crate) fn shape_of(value: Value, ir: &Ir) -> &[Dim] {
    value.ty(ir).shape(ir).unwrap_or_default()
}

pub(crate) fn element_of(value: Value, ir: &Ir) -> Type {
    value.ty(ir).element_type_or_self(ir)
}

pub(crate) fn dims(stored: &[i64]) -> Vec<Dim> {
    stored.iter().copied().map(Dim::from).collect()
}

/// Checks that there is an index for each dimension of `shaped`.
pub(crate) fn check_indices(shaped: Value, indices: &[Value], ir: &Ir) -> Result {
    let rank = shape_of(shaped, ir).len();
    ensure!(indices.len() == rank, "needs {rank} indices for {}, but has {}", shaped.ty(ir), indices.len());
    Ok(())
}

/// Checks that there is a size for each dynamic dimension of `shaped`.
pub(crate) fn check_dynamic_sizes(shaped: Value, sizes: &[Value], ir: &Ir) -> Result {
    let dynamic = shape_of(shaped, ir).iter().filter(|dim| dim.is_dynamic()).count();
    ensure!(
        sizes.len() == dynamic,
        "needs {dynamic} dynamic sizes for {}, but has {}",
        shaped.ty(ir),
        sizes.len()
    );
    Ok(())
}

/// Checks that `result` has as many dimensions as the list `shape` has elements.
pub(crate) fn check_shape_operand(shape: Value, result: Value, ir: &Ir) -> Result {
    let Some(rank) = result.ty(ir).rank(ir) else { return Ok(()) };
    let [length] = shape_of(shape, ir) else { return Ok(()) };
    ensure!(
        *length == rank as i64,
        "gives a result of rank {rank}, so its shape must have that length, not {length}"
    );
    Ok(())
}

/// Checks that the box of `op` lies within `whole` as far as is known, and that `part` has its sizes, but for
/// dimensions of size 1.
pub(crate) fn check_slice(op: Op, whole: Value, part: Value, ir: &Ir) -> Result {
    let Some(slice) = op.interface::<Slice>(ir) else { return Ok(()) };
    let [offsets, sizes, strides] =
        [slice.static_offsets(ir), slice.static_sizes(ir), slice.static_strides(ir)].map(|list| dims(&list));
    let shape = shape_of(whole, ir);
    ensure!(
        offsets.len() == shape.len() && sizes.len() == shape.len(),
        "needs {} offsets, sizes and strides for {}, but has {} offsets and {} sizes",
        shape.len(),
        whole.ty(ir),
        offsets.len(),
        sizes.len()
    );
    // Each size is the next dimension of the part, or else is 1 and dropped.
    let mut kept = shape_of(part, ir).iter().peekable();
    let fits =
        sizes.iter().all(|size| kept.next_if_eq(&size).is_some() || *size == 1) && kept.next().is_none();
    let listed = || sizes.iter().map(Dim::to_string).collect::<Vec<_>>().join(", ");
    ensure!(
        fits,
        "has the sizes [{}], which don't give {} even if sizes of 1 are dropped",
        listed(),
        part.ty(ir)
    );
    for (dimension, (&bound, &offset)) in shape.iter().zip(&offsets).enumerate() {
        let size = sizes[dimension];
        let stride = strides[dimension];
        let is_static = [offset, size, stride].iter().all(|entry| !entry.is_dynamic());
        let last = if is_static { (offset + (size + Dim::from(-1)) * stride).fixed() } else { None };
        let reach = offset.fixed().max(last);
        if let Some((reach, bound)) = reach.zip(bound.fixed()).filter(|(reach, bound)| reach >= bound) {
            bail!("reaches index {reach} in dimension {dimension}, whose size is {bound}");
        }
    }
    Ok(())
}

/// Declares an op that has the fields of the `Slice` interface between its own.
macro_rules! slice_op {
    ($(#[$meta:meta])* pub struct $op:ident { $($before:tt)* } .. { $($after:tt)* }) => {
        $(#[$meta])*
        pub struct $op {
            $($before)*
            /// The dynamic offsets.
            offsets: Vec<Operand<Index>>,
            /// The dynamic sizes.
            sizes: Vec<Operand<Index>>,
            /// The dynamic strides.
            strides: Vec<Operand<Index>>,
            /// All offsets, the dynamic ones marked.
            static_offsets: Attr<odessa::constraints::DenseI64Array>,
            /// All sizes, the dynamic ones marked.
            static_sizes: Attr<odessa::constraints::DenseI64Array>,
            /// All strides, the dynamic ones marked.
            static_strides: Attr<odessa::constraints::DenseI64Array>,
            $($after)*
        }
    };
}
pub(crate) use slice_op;
