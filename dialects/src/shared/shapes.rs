//! Rules about shapes, which hold for tensors and memrefs alike.

use odessa::Dim;
use odessa::interfaces::{FoldResult, Slice, Speculatability};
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
    let (Some(rank), [length]) = (result.ty(ir).rank(ir), shape_of(shape, ir)) else { return Ok(()) };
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
        let last = offset.fixed().and((sizes[dimension].fixed()).zip(strides[dimension].fixed()));
        let last = last.map(|_| offset + (sizes[dimension] + Dim::from(-1)) * strides[dimension]);
        let reach = [Some(offset), last].into_iter().flatten().filter_map(Dim::fixed).max();
        if let Some((reach, bound)) = reach.zip(bound.fixed()).filter(|(reach, bound)| reach >= bound) {
            bail!("reaches index {reach} in dimension {dimension}, whose size is {bound}");
        }
    }
    Ok(())
}

/// The size of the dimension `index` of `source`, or else of what it was cast from. `dynamic_sizes` finds the
/// sizes that a value was made with.
pub(crate) fn fold_dim(
    source: Value,
    uncast: Option<Value>,
    index: Option<Attribute>,
    dynamic_sizes: fn(Value, &Ir) -> Option<&[Value]>,
    ir: &Ir,
) -> Option<FoldResult> {
    let index = usize::try_from(index?.as_i64(ir)?).ok()?;
    let size_of = |shaped: Value| {
        let (before, rest) = shaped.ty(ir).shape(ir)?.split_at_checked(index)?;
        if let Some(size) = rest.first()?.fixed() {
            return Some(Attribute::int(ir, Type::INDEX, size).into());
        }
        let position = before.iter().filter(|dim| dim.is_dynamic()).count();
        dynamic_sizes(shaped, ir)?.get(position).map(|&size| size.into())
    };
    size_of(source).or_else(|| size_of(uncast?))
}

pub(crate) fn fold_rank(shaped: Value, ir: &Ir) -> Option<Attribute> {
    Some(Attribute::int(ir, Type::INDEX, shaped.ty(ir).rank(ir)? as i64))
}

/// Asking for a size is safe if the dimension is known to exist.
pub(crate) fn dim_speculatability(source: Value, index: Value, ir: &Ir) -> Speculatability {
    let exists =
        index.constant_int(ir).is_some_and(|index| (0..shape_of(source, ir).len() as i64).contains(&index));
    if exists { Speculatability::Yes } else { Speculatability::No }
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
