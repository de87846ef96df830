//! The ops `dim` and `rank`, which are the same for tensors and memrefs.

use odessa::interfaces::{FoldResult, Speculatability};
use odessa::prelude::*;

use super::shapes::shape_of;

/// Declares a dialect's `dim`, under its example. `cast` is the dialect's op that changes only what is known of a
/// shape, and `dynamic_sizes` finds the sizes that a value was made with.
macro_rules! dim_op {
    (
        $(#[$example:meta])*
        $op:ident { dialect: $dialect:ident, source: $source:ident, cast: $cast:ident, dynamic_sizes: $sizes:ident }
    ) => {
        /// The size of one dimension. Asking for one that is not there is undefined.
        ///
        $(#[$example])*
        #[op(
            dialect = $dialect,
            name = "dim",
            traits = [NoMemoryEffect, ConditionallySpeculatable],
            format = "attr-dict $source `,` $index `:` type($source)",
            fold = Self::folded
        )]
        pub struct $op {
            source: Operand<AllOf<($source, odessa::constraints::Not<Rank<0>>)>>,
            /// Which dimension.
            index: Operand<Index>,
            #[field(hint = "dim")]
            result: OpResult<Index>,
        }

        impl $op {
            fn folded(self, known: odessa::interfaces::Constants<Self>, ir: &Ir) -> Option<odessa::interfaces::FoldResult> {
                let source = self.source(ir);
                let uncast = source.defined_by::<$cast>(ir).map(|cast| cast.source(ir));
                crate::shared::sizes::fold_dim(source, uncast, known.index(), $sizes, ir)
            }
        }

        impl ConditionallySpeculatable for $op {
            fn speculatability(&self, ir: &Ir) -> odessa::interfaces::Speculatability {
                crate::shared::sizes::dim_speculatability(self.source(ir), self.index(ir), ir)
            }
        }
    };
}
pub(crate) use dim_op;

/// Declares a dialect's `rank`, under its example. The dialects name its fields differently.
macro_rules! rank_op {
    ($(#[doc = $example:literal])* #[op($($options:tt)*)] pub struct $op:ident $fields:tt) => {
        /// The number of dimensions.
        ///
        $(#[doc = $example])*
        #[op($($options)*, name = "rank", traits = [Pure], fold = Self::folded)]
        pub struct $op $fields

        impl $op {
            fn folded(self, _: odessa::interfaces::Constants<Self>, ir: &Ir) -> Option<Attribute> {
                let rank = self.operands(ir)[0].ty(ir).rank(ir)?;
                Some(Attribute::int(ir, Type::INDEX, rank as i64))
            }
        }
    };
}
pub(crate) use rank_op;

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

/// Asking for a size is safe if the dimension is known to exist.
pub(crate) fn dim_speculatability(source: Value, index: Value, ir: &Ir) -> Speculatability {
    let exists =
        index.constant_int(ir).is_some_and(|index| (0..shape_of(source, ir).len() as i64).contains(&index));
    if exists { Speculatability::Yes } else { Speculatability::No }
}
