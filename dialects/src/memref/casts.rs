//! Ops that give the same buffer another type.

use odessa::constraints::AnyRankMemRefOf;
use odessa::interfaces::{Cast, Slice, View};
use odessa::prelude::*;
use odessa::text::DynamicIndexList;
use odessa::{Dim, MemRefType};

use super::{DimOp, MemRef, StridedMemRef, check_same_space, strides_of};
use crate::shared::shapes::{dims, shape_of, slice_op};

/// The same buffer under a type that says more, or less, of its shape and layout.
///
/// ```mlir
/// %sized = memref.cast %m : memref<?xf32> to memref<4xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "cast",
    traits = [Pure, Cast, View],
    format = "$source attr-dict `:` type($source) `to` type($dest)",
    fold = Self::folded
)]
pub struct CastOp {
    source: Operand<AnyRankMemRefOf>,
    #[field(hint = "cast")]
    dest: OpResult<AnyRankMemRefOf>,
}

crate::shared::casts::see_through_casts!(CastOp, DimOp);

impl Cast for CastOp {
    fn can_cast(&self, cx: &Context, from: &[Type], to: &[Type]) -> bool {
        let &[from] = from else { return false };
        let &[to] = to else { return false };
        let layouts_agree = match (from.get::<MemRefType>(cx), to.get::<MemRefType>(cx)) {
            (Some(a), Some(b)) if a.layout != b.layout => {
                a.strided(cx).zip(b.strided(cx)).is_some_and(|(a, b)| {
                    a.offset.is_compatible(b.offset)
                        && a.strides.iter().zip(&b.strides).all(|(a, &b)| a.is_compatible(b))
                })
            }
            // Equal layouts, or one side without a rank; not both.
            (a, b) => a.is_some() || b.is_some(),
        };
        layouts_agree
            && from.element_type(cx) == to.element_type(cx)
            && from.memory_space(cx) == to.memory_space(cx)
            && from.has_compatible_shape(cx, to)
    }

    fn rule(&self) -> Option<&'static str> {
        Some(
            "one must be ranked, both need one element type and memory space, and no size or stride may differ",
        )
    }
}

/// The same buffer as seen from another memory space.
///
/// ```mlir
/// %shared = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 3>
/// ```
#[op(dialect = MemRef, name = "memory_space_cast", traits = [Pure, Cast, View], format = "$source attr-dict `:` type($source) `to` type($dest)")]
pub struct MemorySpaceCastOp {
    source: Operand<AnyRankMemRefOf>,
    #[field(hint = "memspacecast")]
    dest: OpResult<AnyRankMemRefOf>,
}

impl Cast for MemorySpaceCastOp {
    fn can_cast(&self, cx: &Context, from: &[Type], to: &[Type]) -> bool {
        let rest = |ty: Type| {
            (ty.element_type(cx), ty.shape(cx), ty.get::<MemRefType>(cx).map(|memref| memref.layout))
        };
        matches!((from, to), (&[from], &[to]) if rest(from) == rest(to))
    }

    fn rule(&self) -> Option<&'static str> {
        Some("only the memory space may change")
    }
}

slice_op! {
    /// The same memory with a new offset, sizes and strides, which replace the old ones.
    ///
    /// ```mlir
    /// %matrix = memref.reinterpret_cast %m to offset: [0], sizes: [2, 4], strides: [4, 1]
    ///     : memref<8xf32> to memref<2x4xf32>
    /// ```
    #[op(
        dialect = MemRef,
        name = "reinterpret_cast",
        traits = [Pure, Slice, View],
        format = "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)
                  `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)
                  `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)
                  attr-dict `:` type($source) `to` type($result)",
        verify = Self::check
    )]
    pub struct ReinterpretCastOp {
        source: Operand<AnyRankMemRefOf>,
    } .. {
        #[field(same_element_type = source, hint = "reinterpret_cast")]
        result: OpResult<StridedMemRef>,
    }
}

impl ReinterpretCastOp {
    fn check(self, ir: &Ir) -> Result {
        let result = self.result(ir);
        let layout = strides_of(self.result(ir), ir)?;
        check_same_space(self.source(ir), result, ir)?;
        let lists: [(&str, &[Dim], _); 3] = [
            ("offset", &[layout.offset], self.static_offsets(ir)),
            ("size", shape_of(result, ir), self.static_sizes(ir)),
            ("stride", &layout.strides, self.static_strides(ir)),
        ];
        for (what, in_type, given) in lists {
            ensure!(
                given.len() == in_type.len(),
                "needs {} {what}s for {}, but has {}",
                in_type.len(),
                result.ty(ir),
                given.len()
            );
            for (&claimed, given) in in_type.iter().zip(dims(&given)) {
                ensure!(
                    claimed.is_dynamic() || claimed == given,
                    "gives the {what} {given}, where {} has {claimed}",
                    result.ty(ir)
                );
            }
        }
        Ok(())
    }
}
