//! Buffers: allocating them, reading and writing them, and viewing them in other shapes.

mod access;
mod allocation;
mod casts;
mod dma;
mod global;
mod inlining;
mod metadata;
mod reshapes;
mod slots;
mod views;

pub use access::*;
pub use allocation::*;
pub use casts::*;
pub use dma::*;
pub use global::*;
pub use metadata::*;
use odessa::constraints::{PowerOfTwo, Strided};
use odessa::inlining::Inliner;
use odessa::interfaces::MaterializeConstant;
use odessa::prelude::*;
use odessa::text::UnresolvedOperand;
use odessa::{MemRefType, StridedLayoutAttr};
pub use reshapes::*;
pub use views::*;

use crate::arith::Arith;
use crate::ub::Ub;

/// Buffers: allocating them, reading and writing them, and viewing them in other shapes.
#[dialect(name = "memref", depends = [Arith, Ub], traits = [MaterializeConstant, Inliner])]
pub struct MemRef;

impl MaterializeConstant for MemRef {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        Arith.materialize_constant(b, value, ty)
    }
}

/// A number of bytes that an address is a multiple of.
pub type Alignment = AllOf<(I64Attr, PowerOfTwo)>;
/// A ranked memref whose layout comes to strides and an offset.
pub type StridedMemRef = AllOf<(MemRefType, Strided)>;

/// Makes ops views of their first operand.
macro_rules! views_of_first_operand {
    ($($op:ident),*) => {$(
        impl odessa::interfaces::View for $op {
            fn view_source(&self, ir: &Ir) -> Value {
                self.operands(ir)[0]
            }
        }
    )*};
}
views_of_first_operand!(
    AssumeAlignmentOp,
    CastOp,
    CollapseShapeOp,
    ExpandShapeOp,
    ExtractStridedMetadataOp,
    MemorySpaceCastOp,
    ReinterpretCastOp,
    ReshapeOp,
    SubViewOp,
    TransposeOp,
    ViewOp
);

fn strides_of(value: Value, ir: &Ir) -> Result<StridedLayoutAttr> {
    let strided = value.ty(ir).get::<MemRefType>(ir).and_then(|memref| memref.strided(ir));
    strided.ok_or_else(|| odessa::error!("needs a strided memref, but got {}", value.ty(ir)))
}

fn has_identity_layout(value: Value, ir: &Ir) -> bool {
    value
        .ty(ir)
        .get::<MemRefType>(ir)
        .is_none_or(|memref| memref.layout.is_none() || memref.affine_map(ir).is_identity())
}

fn check_identity_layouts(values: [Value; 2], ir: &Ir) -> Result {
    match values.into_iter().find(|&value| !has_identity_layout(value, ir)) {
        Some(other) => bail!("needs memrefs without a layout, but got {}", other.ty(ir)),
        None => Ok(()),
    }
}

fn check_same_space(source: Value, result: Value, ir: &Ir) -> Result {
    let from = source.ty(ir);
    let to = result.ty(ir);
    ensure!(
        from.memory_space(ir) == to.memory_space(ir),
        "can't change the memory space from {from} to {to}"
    );
    Ok(())
}

/// Reads `%memref[%i, %j]`.
fn parse_access(p: &mut OpParser<'_>) -> Result<(UnresolvedOperand, Vec<Value>)> {
    let memref = p.operand()?;
    let indices = p.delimited("[", "]", OpParser::operand)?;
    Ok((memref, p.resolve_each(&indices, Type::INDEX)?))
}

/// Writes ` %memref[%i, %j]`.
fn print_access(p: &mut OpPrinter<'_>, memref: Value, indices: &[Value]) {
    p.write(" ");
    p.operand(memref);
    p.write("[");
    p.operands(indices);
    p.write("]");
}
