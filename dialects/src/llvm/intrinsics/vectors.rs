//! Reducing, splitting and joining vectors, and accessing memory under a mask.

use odessa::VectorType;
use odessa::prelude::*;
use odessa::traits::SameOperandsAndResultElementType;

use crate::llvm::stamps::family;
use crate::llvm::{Dictionaries, FastmathFlags, Llvm, LlvmType, LlvmVector, LlvmVectorOf, PointerType};

family! {
    options: { traits = [Pure, SameOperandsAndResultElementType] },
    fields: {
        input: Operand<LlvmVectorOf<SignlessInteger>>,
        res: OpResult<LlvmType>,
    },
    example: [r#"%r = ""#, r#""(%v) : (vector<4xi32>) -> i32"#],
    ops: {
        /// The sum of the elements.
        VectorReduceAddOp = "intr.vector.reduce.add",
        /// The product of the elements.
        VectorReduceMulOp = "intr.vector.reduce.mul",
        /// The bits that all elements have.
        VectorReduceAndOp = "intr.vector.reduce.and",
        /// The bits that any element has.
        VectorReduceOrOp = "intr.vector.reduce.or",
        /// The bits that an odd number of elements have.
        VectorReduceXorOp = "intr.vector.reduce.xor",
        /// The greatest element, as signed.
        VectorReduceSMaxOp = "intr.vector.reduce.smax",
        /// The least element, as signed.
        VectorReduceSMinOp = "intr.vector.reduce.smin",
        /// The greatest element, as unsigned.
        VectorReduceUMaxOp = "intr.vector.reduce.umax",
        /// The least element, as unsigned.
        VectorReduceUMinOp = "intr.vector.reduce.umin",
    },
}

family! {
    options: {
        traits = [Pure, SameOperandsAndResultElementType],
        format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"
    },
    fields: {
        input: Operand<LlvmVectorOf<AnyFloat>>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        res: OpResult<LlvmType>,
    },
    example: ["%r = ", "(%v) : (vector<4xf32>) -> f32"],
    ops: {
        /// The greatest element; a NaN gives way to a number.
        VectorReduceFMaxOp = "intr.vector.reduce.fmax",
        /// The least element; a NaN gives way to a number.
        VectorReduceFMinOp = "intr.vector.reduce.fmin",
        /// The greatest element, or NaN if any is.
        VectorReduceFMaximumOp = "intr.vector.reduce.fmaximum",
        /// The least element, or NaN if any is.
        VectorReduceFMinimumOp = "intr.vector.reduce.fminimum",
    },
}

family! {
    options: { traits = [Pure, SameOperandsAndResultElementType] },
    fields: {
        start_value: Operand<AnyFloat>,
        input: Operand<LlvmVectorOf<AnyFloat>>,
        #[field(name = "fastmathFlags", default = FastmathFlags::None)]
        fastmath_flags: Attr<FastmathFlags>,
        res: OpResult<LlvmType>,
    },
    example: [r#"%r = ""#, r#""(%start, %v) : (f32, vector<4xf32>) -> f32"#],
    ops: {
        /// Adds the elements to a value, in order.
        VectorReduceFAddOp = "intr.vector.reduce.fadd",
        /// Multiplies a value by the elements, in order.
        VectorReduceFMulOp = "intr.vector.reduce.fmul",
    },
}

/// The factor by which scalable vectors are longer than their types say.
///
/// ```mlir
/// %factor = "llvm.intr.vscale"() : () -> i64
/// ```
#[op(dialect = Llvm, name = "intr.vscale")]
pub struct VScaleOp {
    res: OpResult<LlvmType>,
}

/// The vector 0, 1, 2 and so on.
///
/// ```mlir
/// %steps = llvm.intr.stepvector : vector<[4]xi32>
/// ```
#[op(dialect = Llvm, name = "intr.stepvector", traits = [Pure], format = "attr-dict `:` type($res)")]
pub struct StepVectorOp {
    res: OpResult<LlvmVectorOf<SignlessInteger>>,
}

/// The mask of those lanes whose index, added to `base`, is below `n`.
///
/// ```mlir
/// %mask = llvm.intr.get.active.lane.mask %i, %n : i64, i64 to vector<4xi1>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.get.active.lane.mask",
    traits = [Pure],
    format = "$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)"
)]
pub struct GetActiveLaneMaskOp {
    base: Operand<SignlessInteger>,
    n: Operand<SignlessInteger>,
    res: OpResult<LlvmType>,
}

/// A vector with a run of its elements replaced.
///
/// ```mlir
/// %r = llvm.intr.vector.insert %part, %whole[4] : vector<4xf32> into vector<8xf32>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.vector.insert",
    traits = [Pure],
    format = "$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)",
    verify = Self::check
)]
pub struct VectorInsertOp {
    dstvec: Operand<LlvmVector>,
    srcvec: Operand<LlvmVector>,
    /// The first element that is replaced.
    pos: Attr<I64Attr>,
    #[field(same_type = dstvec)]
    res: OpResult,
}

impl VectorInsertOp {
    fn check(self, ir: &Ir) -> Result {
        check_part(self.srcvec(ir), self.dstvec(ir), ir)
    }
}

/// A run of a vector's elements.
///
/// ```mlir
/// %part = llvm.intr.vector.extract %whole[4] : vector<4xf32> from vector<8xf32>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.vector.extract",
    traits = [Pure],
    format = "$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)",
    verify = Self::check
)]
pub struct VectorExtractOp {
    srcvec: Operand<LlvmVector>,
    /// The first element that is taken.
    pos: Attr<I64Attr>,
    res: OpResult<LlvmVector>,
}

impl VectorExtractOp {
    fn check(self, ir: &Ir) -> Result {
        check_part(self.res(ir), self.srcvec(ir), ir)
    }
}

fn check_part(part: Value, whole: Value, ir: &Ir) -> Result {
    const MAX_BITS: u64 = 1 << 17;
    for ty in [part.ty(ir), whole.ty(ir)] {
        let width = ty.element_type_or_self(ir).bit_width(ir).unwrap_or(0);
        let bits = lanes(ty, ir).count.saturating_mul(width.into());
        ensure!(bits <= MAX_BITS, "works on vectors of up to {MAX_BITS} bits, but got {ty}");
    }
    let fits = lanes(whole.ty(ir), ir).is_scalable || !lanes(part.ty(ir), ir).is_scalable;
    ensure!(fits, "can't have a scalable vector as a part of a fixed one");
    Ok(())
}

/// How long a vector is.
#[derive(Default, PartialEq)]
struct Lanes {
    count: u64,
    is_scalable: bool,
}

fn lanes(ty: Type, cx: &Context) -> Lanes {
    let Some(vector) = ty.get::<VectorType>(cx) else { return Lanes::default() };
    Lanes { count: ty.element_count(cx).unwrap_or(u64::MAX), is_scalable: vector.is_scalable() }
}

/// The elements of two vectors, in turn.
///
/// ```mlir
/// %r = "llvm.intr.vector.interleave2"(%even, %odd) : (vector<2xf32>, vector<2xf32>) -> vector<4xf32>
/// ```
#[op(dialect = Llvm, name = "intr.vector.interleave2", traits = [Pure], verify = Self::check)]
pub struct VectorInterleave2Op {
    vec1: Operand<LlvmVector>,
    #[field(same_type = vec1)]
    vec2: Operand,
    #[field(same_element_type = vec1)]
    res: OpResult<LlvmVector>,
}

impl VectorInterleave2Op {
    fn check(self, ir: &Ir) -> Result {
        let half = lanes(self.vec1(ir).ty(ir), ir);
        let whole = Lanes { count: half.count.saturating_mul(2), ..half };
        ensure!(lanes(self.res(ir).ty(ir), ir) == whole, "must give a vector twice as long as each operand");
        Ok(())
    }
}

/// The elements at even places, and those at odd ones.
///
/// ```mlir
/// %r = "llvm.intr.vector.deinterleave2"(%v) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
/// ```
#[op(dialect = Llvm, name = "intr.vector.deinterleave2", traits = [Pure])]
pub struct VectorDeinterleave2Op {
    vec: Operand<LlvmVector>,
    res: OpResult<LlvmType>,
}

/// Loads the lanes that a mask has.
///
/// ```mlir
/// %v = llvm.intr.masked.load %p, %mask {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.masked.load",
    format = "operands attr-dict `:` functional-type(operands, results)"
)]
pub struct MaskedLoadOp {
    data: Operand<PointerType>,
    mask: Operand<LlvmVectorOf<I1>>,
    /// What the other lanes get, in place of poison.
    pass_thru: Option<Operand<LlvmVector>>,
    /// In bytes.
    alignment: Attr<I32Attr>,
    /// Whether it is not worth a place in the cache.
    nontemporal: Attr<UnitAttr>,
    res: OpResult<LlvmVector>,
}

/// Stores the lanes that a mask has.
///
/// ```mlir
/// llvm.intr.masked.store %v, %p, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "intr.masked.store",
    format = "$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` qualified(type($data))"
)]
pub struct MaskedStoreOp {
    value: Operand<LlvmVector>,
    data: Operand<PointerType>,
    mask: Operand<LlvmVectorOf<I1>>,
    /// In bytes.
    alignment: Attr<I32Attr>,
}

/// Loads each lane that a mask has through its own pointer.
///
/// ```mlir
/// %v = llvm.intr.masked.gather %ps, %mask {alignment = 4 : i32}
///   : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.masked.gather",
    format = "operands attr-dict `:` functional-type(operands, results)",
    verify = Self::check
)]
pub struct MaskedGatherOp {
    ptrs: Operand<LlvmVectorOf<PointerType>>,
    mask: Operand<LlvmVectorOf<I1>>,
    /// What the other lanes get, in place of poison.
    pass_thru: Vec<Operand<LlvmVector>>,
    /// In bytes.
    alignment: Attr<I32Attr>,
    res: OpResult<LlvmVector>,
}

impl MaskedGatherOp {
    fn check(self, ir: &Ir) -> Result {
        check_pointers(self.ptrs(ir), self.res(ir), ir)
    }
}

/// Stores each lane that a mask has through its own pointer.
///
/// ```mlir
/// llvm.intr.masked.scatter %v, %ps, %mask {alignment = 4 : i32}
///   : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
/// ```
#[op(
    dialect = Llvm,
    name = "intr.masked.scatter",
    format = "$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)",
    verify = Self::check
)]
pub struct MaskedScatterOp {
    value: Operand<LlvmVector>,
    ptrs: Operand<LlvmVectorOf<PointerType>>,
    mask: Operand<LlvmVectorOf<I1>>,
    /// In bytes.
    alignment: Attr<I32Attr>,
}

impl MaskedScatterOp {
    fn check(self, ir: &Ir) -> Result {
        check_pointers(self.ptrs(ir), self.value(ir), ir)
    }
}

fn check_pointers(pointers: Value, data: Value, ir: &Ir) -> Result {
    let data = data.ty(ir);
    ensure!(lanes(pointers.ty(ir), ir) == lanes(data, ir), "needs a pointer for each element of {data}");
    Ok(())
}

/// Loads consecutive elements into the lanes that a mask has.
///
/// ```mlir
/// %v = "llvm.intr.masked.expandload"(%p, %mask, %rest) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
/// ```
#[op(dialect = Llvm, name = "intr.masked.expandload")]
pub struct MaskedExpandLoadOp {
    ptr: Operand<PointerType>,
    mask: Operand<LlvmVectorOf<I1>>,
    /// What the other lanes get.
    passthru: Operand<LlvmVector>,
    arg_attrs: Option<Attr<Dictionaries>>,
    res_attrs: Option<Attr<Dictionaries>>,
    res: OpResult<LlvmType>,
}

/// Stores the lanes that a mask has, one after the other.
///
/// ```mlir
/// "llvm.intr.masked.compressstore"(%v, %p, %mask) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
/// ```
#[op(dialect = Llvm, name = "intr.masked.compressstore")]
pub struct MaskedCompressStoreOp {
    value: Operand<LlvmVector>,
    ptr: Operand<PointerType>,
    mask: Operand<LlvmVectorOf<I1>>,
    arg_attrs: Option<Attr<Dictionaries>>,
    res_attrs: Option<Attr<Dictionaries>>,
}
