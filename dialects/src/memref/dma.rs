//! Transfers between buffers that run beside the program.

use odessa::MemRefType;
use odessa::prelude::*;

use super::{MemRef, parse_access, print_access};
use crate::shared::shapes::check_indices;

/// Starts to copy elements between buffers, and sets an element of a tag buffer when it is done.
///
/// ```mlir
/// memref.dma_start %from[%i], %to[%j], %count, %tag[%k] : memref<64xf32>, memref<64xf32, 1>, memref<1xi32>
/// ```
#[op(dialect = MemRef, name = "dma_start", parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct DmaStartOp {
    /// The source and its indices, the target and its indices, the count, the tag and its indices; then perhaps
    /// a stride and the number of elements between two strides.
    operands: Vec<Operand>,
}

/// A buffer, and the indices of an element of it.
type Access<'a> = (Value, &'a [Value]);

/// The operands of `memref.dma_start`, which only their types tell apart.
struct Transfer<'a> {
    source: Access<'a>,
    target: Access<'a>,
    count: Value,
    tag: Access<'a>,
    stride: &'a [Value],
}

impl DmaStartOp {
    fn transfer(self, ir: &Ir) -> Result<Transfer<'_>> {
        let mut rest = self.operands(ir);
        let source = take_access(&mut rest, "source", ir)?;
        let target = take_access(&mut rest, "target", ir)?;
        let count = take_indices(&mut rest, 1, "count", ir)?[0];
        let tag = take_access(&mut rest, "tag", ir)?;
        ensure!(matches!(rest.len(), 0 | 2), "takes 0 or 2 operands for a stride, but has {}", rest.len());
        let remaining = rest.len();
        let stride = take_indices(&mut rest, remaining, "stride", ir)?;
        Ok(Transfer { source, target, count, tag, stride })
    }

    fn check(self, ir: &Ir) -> Result {
        self.transfer(ir).map(|_| ())
    }

    fn parse(p: &mut OpParser<'_>) -> Result<DmaStartOpBuilder<'static>> {
        let source = parse_access(p)?;
        p.expect(",")?;
        let target = parse_access(p)?;
        p.expect(",")?;
        let count = p.operand()?;
        p.expect(",")?;
        let tag = parse_access(p)?;
        let stride = if p.eat(",") { p.list(OpParser::operand)? } else { Vec::new() };
        p.op_attrs()?;
        p.expect(":")?;
        let types = p.types()?;
        let memrefs = p.resolve_all(&[source.0, target.0, tag.0], &types)?;
        let count = p.resolve(count, Type::INDEX)?;
        let stride = p.resolve_each(&stride, Type::INDEX)?;
        let lists =
            [&memrefs[..1], &source.1, &memrefs[1..2], &target.1, &[count], &memrefs[2..], &tag.1, &stride];
        Ok(DmaStartOp::build(lists.concat()))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let Ok(Transfer { source, target, count, tag, stride }) = self.transfer(p.ir()) else {
            return p.fall_back_to_generic();
        };
        print_access(p, source.0, source.1);
        p.write(",");
        print_access(p, target.0, target.1);
        p.write(", ");
        p.operand(count);
        p.write(",");
        print_access(p, tag.0, tag.1);
        if !stride.is_empty() {
            p.write(", ");
            p.operands(stride);
        }
        p.op_attrs(&[]);
        p.write(" : ");
        p.types_of(&[source.0, target.0, tag.0]);
    }
}

fn take_access<'a>(rest: &mut &'a [Value], what: &str, ir: &Ir) -> Result<Access<'a>> {
    let Some(&memref) = rest.split_off_first() else { bail!("has no operand for its {what}") };
    let Some(ty) = memref.ty(ir).get::<MemRefType>(ir) else {
        bail!("needs a ranked memref as its {what}, but got {}", memref.ty(ir))
    };
    Ok((memref, take_indices(rest, ty.shape.len(), what, ir)?))
}

fn take_indices<'a>(rest: &mut &'a [Value], count: usize, what: &str, ir: &Ir) -> Result<&'a [Value]> {
    let indices =
        rest.split_off(..count).filter(|values| values.iter().all(|value| value.ty(ir) == Type::INDEX));
    indices.ok_or_else(|| odessa::error!("needs {count} operands of type index for its {what}"))
}

/// Waits until the transfer with this tag is done.
///
/// ```mlir
/// memref.dma_wait %tag[%k], %count : memref<1xi32>
/// ```
#[op(dialect = MemRef, name = "dma_wait", format = "$tag `[` $tag_indices `]` `,` $count attr-dict `:` type($tag)", verify = Self::check)]
pub struct DmaWaitOp {
    #[field(name = "tagMemRef")]
    tag: Operand<MemRefType>,
    #[field(name = "tagIndices")]
    tag_indices: Vec<Operand<Index>>,
    /// How many elements the transfer has.
    #[field(name = "numElements")]
    count: Operand<Index>,
}

impl DmaWaitOp {
    fn check(self, ir: &Ir) -> Result {
        check_indices(self.tag(ir), self.tag_indices(ir), ir)
    }
}
