//! Ops that read or write a buffer's elements.

use odessa::constraints::{AnyRankMemRefOf, InRange, MemRefOf, element_type};
use odessa::prelude::*;
use odessa::text::RegionStyle;
use odessa::traits::{HasParent, SameOperandsElementType, SameOperandsShape, SingleBlockImplicitTerminator};
use odessa::{FloatType, MemRefType};

use super::{Alignment, MemRef, parse_access, print_access};
use crate::arith::AtomicRmwKind;
use crate::shared::shapes::check_indices;

/// What an atomic update works on.
pub type AtomicElement = AnyOf<(SignlessInteger, AnyFloat)>;

/// Reads one element.
///
/// ```mlir
/// %x = memref.load %m[%i, %j] : memref<4x4xf32>
/// ```
#[op(dialect = MemRef, name = "load", format = "$memref `[` $indices `]` attr-dict `:` type($memref)", verify = Self::check)]
pub struct LoadOp {
    #[field(reads)]
    memref: Operand<MemRefType>,
    indices: Vec<Operand<Index>>,
    /// Whether the element is not worth caching.
    #[field(read_default = false)]
    nontemporal: Attr<BoolAttr>,
    /// What the address is known to be a multiple of.
    alignment: Option<Attr<Alignment>>,
    #[field(computed = element_type(memref))]
    result: OpResult,
}

/// Writes one element.
///
/// ```mlir
/// memref.store %x, %m[%i, %j] : memref<4x4xf32>
/// ```
#[op(dialect = MemRef, name = "store", format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)", verify = Self::check)]
pub struct StoreOp {
    #[field(computed = element_type(memref))]
    value: Operand,
    #[field(writes)]
    memref: Operand<MemRefType>,
    indices: Vec<Operand<Index>>,
    /// Whether the element is not worth caching.
    #[field(read_default = false)]
    nontemporal: Attr<BoolAttr>,
    /// What the address is known to be a multiple of.
    alignment: Option<Attr<Alignment>>,
}

/// Copies all elements from one buffer to another, whose layout may differ.
///
/// ```mlir
/// memref.copy %from, %to : memref<4xf32> to memref<?xf32>
/// ```
#[op(
    dialect = MemRef,
    name = "copy",
    traits = [SameOperandsElementType, SameOperandsShape],
    format = "$source `,` $target attr-dict `:` type($source) `to` type($target)"
)]
pub struct CopyOp {
    #[field(reads)]
    source: Operand<AnyRankMemRefOf>,
    #[field(writes)]
    target: Operand<AnyRankMemRefOf>,
}

/// Asks for an element to be brought into a cache.
///
/// ```mlir
/// memref.prefetch %m[%i], read, locality<3>, data : memref<64xf32>
/// ```
#[op(dialect = MemRef, name = "prefetch", parse = Self::parse, print = Self::print, verify = Self::check)]
pub struct PrefetchOp {
    /// The buffer. It counts as written, so that the request is not dropped.
    #[field(writes)]
    memref: Operand<MemRefType>,
    indices: Vec<Operand<Index>>,
    /// Whether the element is about to be written, not read.
    #[field(name = "isWrite")]
    is_write: Attr<BoolAttr>,
    /// How long it is worth keeping, from 0 to 3.
    #[field(name = "localityHint")]
    locality: Attr<AllOf<(I32Attr, InRange<0, 3>)>>,
    /// Whether it is data, not an instruction.
    #[field(name = "isDataCache")]
    is_data: Attr<BoolAttr>,
}

impl PrefetchOp {
    fn parse(p: &mut OpParser<'_>) -> Result<PrefetchOpBuilder<'static>> {
        let choice = |p: &mut OpParser<'_>, yes, no| {
            p.expect(",")?;
            let chosen = p.eat(yes);
            if chosen || p.eat(no) { Ok(chosen) } else { Err(p.expected(&format!("'{yes}' or '{no}'"))) }
        };
        let (memref, indices) = parse_access(p)?;
        let is_write = choice(p, "write", "read")?;
        [",", "locality", "<"].into_iter().try_for_each(|token| p.expect(token))?;
        let locality: i64 = p.integer()?;
        p.expect(">")?;
        let is_data = choice(p, "data", "instr")?;
        p.op_attrs()?;
        p.expect(":")?;
        let ty = p.ty()?;
        Ok(PrefetchOp::build(p.resolve(memref, ty)?, indices, is_write, locality, is_data))
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        print_access(p, self.memref(ir), self.indices(ir));
        let access = if self.is_write(ir) { "write" } else { "read" };
        let cache = if self.is_data(ir) { "data" } else { "instr" };
        p.display(format_args!(", {access}, locality<{}>, {cache}", self.locality(ir)));
        p.op_attrs(&["isWrite", "localityHint", "isDataCache"]);
        p.write(" : ");
        p.ty(self.memref(ir).ty(ir));
    }
}

/// Gives ops the check that they have an index for each dimension.
macro_rules! indexed {
    ($($op:ident),*) => {$(
        impl $op {
            fn check(self, ir: &Ir) -> Result {
                check_indices(self.memref(ir), self.indices(ir), ir)
            }
        }
    )*};
}
indexed!(LoadOp, StoreOp, PrefetchOp);

/// Combines an element with a value in one indivisible step, and gives the old element.
///
/// ```mlir
/// %old = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<8xf32>) -> f32
/// ```
#[op(
    dialect = MemRef,
    name = "atomic_rmw",
    format = "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
    verify = Self::check
)]
pub struct AtomicRmwOp {
    /// How to combine.
    kind: Attr<AtomicRmwKind>,
    #[field(computed = element_type(memref))]
    value: Operand<AtomicElement>,
    #[field(reads, writes)]
    memref: Operand<MemRefOf<AtomicElement>>,
    indices: Vec<Operand<Index>>,
    #[field(same_type = value)]
    result: OpResult<AtomicElement>,
}

impl AtomicRmwOp {
    fn check(self, ir: &Ir) -> Result {
        use AtomicRmwKind::*;
        check_indices(self.memref(ir), self.indices(ir), ir)?;
        let ty = self.value(ir).ty(ir);
        match (self.kind(ir), ty.is::<FloatType>(ir)) {
            (Addf | Mulf | Maximumf | Minimumf, false) => {
                bail!("is of a kind that needs a float, but got {ty}")
            }
            (Addi | Muli | Andi | Ori | Xori | Maxs | Maxu | Mins | Minu, true) => {
                bail!("is of a kind that needs an integer, but got {ty}")
            }
            _ => Ok(()),
        }
    }
}

/// Replaces an element, in one indivisible step, with what a region computes from it.
///
/// ```mlir
/// %r = memref.generic_atomic_rmw %m[%i] : memref<8xf32> {
/// ^bb0(%old: f32):
///   %new = arith.mulf %old, %old : f32
///   memref.atomic_yield %new : f32
/// }
/// ```
#[op(
    dialect = MemRef,
    name = "generic_atomic_rmw",
    traits = [SingleBlockImplicitTerminator<AtomicYieldOp>],
    parse = Self::parse,
    print = Self::print,
    verify = Self::check,
    verify_regions = Self::check_body
)]
pub struct GenericAtomicRmwOp {
    #[field(reads, writes)]
    memref: Operand<MemRefOf<AtomicElement>>,
    indices: Vec<Operand<Index>>,
    #[field(computed = element_type(memref))]
    result: OpResult<AtomicElement>,
    /// Takes the old element and yields the new. It may run several times, so it has no effects.
    atomic_body: Region,
}

impl GenericAtomicRmwOp {
    fn check(self, ir: &Ir) -> Result {
        let element = self.result(ir).ty(ir);
        let arguments = ir.types_of(self.atomic_body(ir).arguments(ir));
        ensure!(arguments == [element], "needs a body that takes one {element}, but it takes {arguments}");
        Ok(())
    }

    fn check_body(self, ir: &Ir) -> Result {
        let mut innermost_first = self.atomic_body(ir).ops(ir).flat_map(|op| op.walk_post_order(ir));
        match innermost_first.find(|op| !op.is_effect_free(ir)) {
            Some(op) => {
                Err(op.error(ir, "may have side effects, so it can't be in 'memref.generic_atomic_rmw'"))
            }
            None => Ok(()),
        }
    }

    fn parse(p: &mut OpParser<'_>) -> Result<GenericAtomicRmwOpBuilder<'static>> {
        let (memref, indices) = parse_access(p)?;
        p.expect(":")?;
        let ty = p.ty()?;
        let op = GenericAtomicRmwOp::build(p.resolve(memref, ty)?, indices).atomic_body(p.region(&[])?);
        p.op_attrs().map(|()| op)
    }

    fn print(self, p: &mut OpPrinter<'_>) {
        let ir = p.ir();
        print_access(p, self.memref(ir), self.indices(ir));
        p.write(" : ");
        p.ty(self.memref(ir).ty(ir));
        p.write(" ");
        p.region(self.atomic_body(ir), RegionStyle::FULL);
        p.op_attrs(&[]);
    }
}

/// Ends the region of `memref.generic_atomic_rmw`, with the new element.
///
/// ```mlir
/// %r = memref.generic_atomic_rmw %m[%i] : memref<8xf32> {
/// ^bb0(%old: f32):
///   memref.atomic_yield %new : f32
/// }
/// ```
#[op(
    dialect = MemRef,
    name = "atomic_yield",
    traits = [HasParent<GenericAtomicRmwOp>, Pure, Terminator],
    format = "$result attr-dict `:` type($result)",
    verify = Self::check
)]
pub struct AtomicYieldOp {
    result: Operand,
}

impl AtomicYieldOp {
    fn check(self, ir: &Ir) -> Result {
        let Some(expected) = self.parent(ir).and_then(|parent| parent.result_types(ir).next()) else {
            return Ok(());
        };
        let found = self.result(ir).ty(ir);
        ensure!(found == expected, "must give {expected}, the type of the element, but gives {found}");
        Ok(())
    }
}
