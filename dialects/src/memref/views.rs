//! Views of a part of a buffer, or of its dimensions in another order.

use odessa::constraints::{MemRefOf, Rank};
use odessa::interfaces::{Slice, View};
use odessa::prelude::*;
use odessa::text::DynamicIndexList;
use odessa::{AffineMapAttr, Dim, MemRefType, StridedLayoutAttr};

use super::{
    MemRef, StridedMemRef, check_identity_layouts, check_same_space, has_identity_layout, strides_of,
};
use crate::shared::shapes::{check_dynamic_sizes, check_slice, dims, shape_of, slice_op};

slice_op! {
    /// A strided box of a buffer. Dimensions of size 1 may be dropped.
    ///
    /// ```mlir
    /// %row = memref.subview %m[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    /// ```
    #[op(
        dialect = MemRef,
        name = "subview",
        traits = [Pure, Slice, View],
        format = "$source `` custom<DynamicIndexList>($offsets, $static_offsets)
                  custom<DynamicIndexList>($sizes, $static_sizes) custom<DynamicIndexList>($strides, $static_strides)
                  attr-dict `:` type($source) `to` type($result)",
        verify = Self::check
    )]
    pub struct SubViewOp {
        source: Operand<StridedMemRef>,
    } .. {
        #[field(same_element_type = source, hint = "subview")]
        result: OpResult<StridedMemRef>,
    }
}

impl SubViewOp {
    fn check(self, ir: &Ir) -> Result {
        let source = self.source(ir);
        let result = self.result(ir);
        check_same_space(source, result, ir)?;
        check_slice(*self, source, result, ir)?;
        let whole = strides_of(source, ir)?;
        let found = strides_of(result, ir)?;
        let scaled = |list: Vec<i64>| {
            dims(&list).into_iter().zip(&whole.strides).map(|(entry, &stride)| entry * stride)
        };
        let offset = scaled(self.static_offsets(ir)).fold(whole.offset, |sum, term| sum + term);
        let strides: Vec<Dim> = scaled(self.static_strides(ir)).collect();
        if found.offset == offset
            && drops_only_unit_dimensions(&dims(&self.static_sizes(ir)), &strides, &found.strides)
        {
            return Ok(());
        }
        let layout = Attribute::new(ir, StridedLayoutAttr { strides, offset })?;
        bail!("has the layout {layout}, which does not give {} even if sizes of 1 are dropped", result.ty(ir))
    }
}

/// Whether `kept` is `strides` without some whose size is 1. Of equal strides, the first ones go.
fn drops_only_unit_dimensions(sizes: &[Dim], strides: &[Dim], kept: &[Dim]) -> bool {
    // For each stride, how many more `strides` has than `kept`.
    let mut surplus = std::collections::HashMap::<Dim, isize>::new();
    for &stride in strides {
        *surplus.entry(stride).or_default() += 1;
    }
    for &stride in kept {
        *surplus.entry(stride).or_default() -= 1;
    }
    let remaining = sizes.iter().zip(strides).filter(|&(&size, stride)| match surplus.get_mut(stride) {
        Some(spare) if size == 1 && *spare > 0 => {
            *spare -= 1;
            false
        }
        _ => true,
    });
    remaining.map(|(_, stride)| stride).eq(kept)
}

/// A buffer of bytes, from some offset on, as one of another shape and element type.
///
/// ```mlir
/// %floats = memref.view %bytes[%offset][%rows] : memref<2048xi8> to memref<?x4xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "view",
    traits = [Pure, View],
    format = "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
    verify = Self::check
)]
pub struct ViewOp {
    source: Operand<AllOf<(MemRefOf<I8>, Rank<1>)>>,
    /// The offset.
    byte_shift: Operand<Index>,
    /// The size of each dynamic dimension.
    sizes: Vec<Operand<Index>>,
    #[field(hint = "view")]
    result: OpResult<MemRefType>,
}

impl ViewOp {
    fn check(self, ir: &Ir) -> Result {
        check_identity_layouts([self.source(ir), self.result(ir)], ir)?;
        check_same_space(self.source(ir), self.result(ir), ir)?;
        check_dynamic_sizes(self.result(ir), self.sizes(ir), ir)
    }
}

/// The same elements with the dimensions in another order. Nothing moves.
///
/// ```mlir
/// %t = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32, strided<[1, 4]>>
/// ```
#[op(
    dialect = MemRef,
    name = "transpose",
    traits = [Pure, View],
    format = "$source custom<BareMap>($permutation) attr-dict `:` type($source) `to` type($result)",
    verify = Self::check
)]
pub struct TransposeOp {
    #[field(name = "in")]
    source: Operand<StridedMemRef>,
    /// The old dimension for each new one.
    permutation: Attr<AffineMapAttr>,
    #[field(same_element_type = source, hint = "transpose")]
    result: OpResult<StridedMemRef>,
}

impl TransposeOp {
    fn check(self, ir: &Ir) -> Result {
        let source = self.source(ir);
        let result = self.result(ir);
        let shape = shape_of(source, ir);
        let old = strides_of(source, ir)?;
        let new = strides_of(result, ir)?;
        let map = self.permutation(ir);
        let Some(order) = map.as_permutation().filter(|order| order.len() == shape.len() && map.symbols == 0)
        else {
            bail!("needs a permutation of {} dimensions, but got {}", shape.len(), map)
        };
        check_same_space(source, result, ir)?;
        let permuted = |list: &[Dim]| order.iter().map(|&from| list[from]).collect::<Vec<_>>();
        let layout = StridedLayoutAttr { strides: permuted(&old.strides), offset: old.offset };
        // Without a layout the result would be contiguous, which dynamic strides don't promise.
        let overclaims =
            has_identity_layout(result, ir) && new.strides.iter().any(|stride| stride.is_dynamic());
        // Each symbol of a layout stands for one dynamic stride, or the offset.
        let dynamic = new.strides.iter().chain([&new.offset]).filter(|entry| entry.is_dynamic()).count();
        let symbols = result.ty(ir).get::<MemRefType>(ir).map_or(0, |memref| memref.affine_map(ir).symbols);
        ensure!(
            permuted(shape) == shape_of(result, ir)
                && layout == new
                && !overclaims
                && symbols as usize <= dynamic,
            "gives the shape of {} with the layout {}, but its result is {}",
            Type::memref(ir, permuted(shape), source.ty(ir).element_type_or_self(ir))?,
            Attribute::new(ir, layout)?,
            result.ty(ir)
        );
        Ok(())
    }
}

/// An affine map without `affine_map<…>` around it.
struct BareMap;

impl BareMap {
    fn parse(p: &mut OpParser<'_>) -> Result<odessa::AffineMap> {
        p.affine_map()
    }

    fn print(p: &mut OpPrinter<'_>, map: &odessa::AffineMap) {
        p.display(map);
    }
}
