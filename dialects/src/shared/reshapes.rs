//! Reshapes that merge neighbouring dimensions, or split one.

use std::ops::Range;

use odessa::Dim;
use odessa::constraints::ArrayOf;
use odessa::interfaces::Mixed;
use odessa::prelude::*;

/// For each dimension of the lower rank, the dimensions of the higher rank that it stands for.
pub type Reassociation = ArrayOf<ArrayOf<I64Attr>>;

/// Checks that `groups` merge the dimensions of `expanded` into those of `collapsed`, and gives them as ranges.
pub(crate) fn check_groups(
    groups: &[Vec<i64>],
    expanded: Type,
    collapsed: Type,
    cx: &Context,
) -> Result<Vec<Range<usize>>> {
    let Some((fine, coarse)) = expanded.shape(cx).zip(collapsed.shape(cx)) else {
        bail!("needs ranked types, but got {expanded} and {collapsed}")
    };
    ensure!(fine.len() >= coarse.len(), "needs {expanded} to have at least the rank of {collapsed}");
    ensure!(
        groups.len() == coarse.len(),
        "needs a group for each dimension of {collapsed}, but has {}",
        groups.len()
    );
    let in_order = groups.iter().flatten().copied().eq(0..fine.len() as i64)
        && groups.iter().all(|group| !group.is_empty());
    ensure!(
        groups.is_empty() || in_order,
        "needs groups that hold the dimensions of {expanded} once each, in order"
    );
    let ranges: Vec<_> =
        groups.iter().map(|group| group[0] as usize..group[0] as usize + group.len()).collect();
    for (dimension, (range, &size)) in ranges.iter().zip(coarse).enumerate() {
        let group = &fine[range.clone()];
        let product = group.iter().fold(Dim::from(1), |product, &size| product * size);
        let merged = if group.iter().any(|size| size.is_dynamic()) { Dim::DYNAMIC } else { product };
        ensure!(
            size == merged,
            "merges group {dimension} of {expanded} into the size {merged}, but {collapsed} has {size}"
        );
    }
    let elements = [expanded, collapsed].map(|ty| ty.element_type_or_self(cx));
    ensure!(elements[0] == elements[1], "can't change the element type between {expanded} and {collapsed}");
    Ok(ranges)
}

/// Checks that an expansion lists a size for each dimension of its `result`.
pub(crate) fn check_output_shape(statics: &[i64], values: &[Value], result: Value, ir: &Ir) -> Result {
    let rank = super::shapes::shape_of(result, ir).len();
    ensure!(statics.len() == rank, "needs {rank} sizes in its output shape, but has {}", statics.len());
    Mixed::verify("output sizes", statics, values)
}
