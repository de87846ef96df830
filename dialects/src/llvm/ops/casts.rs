//! Conversions between integers, floats and pointers. On vectors they convert each element.

use odessa::VectorType;
use odessa::interfaces::{Constants, FoldResult};
use odessa::prelude::*;

use super::memory::check_dereferenceable;
use crate::llvm::stamps::family;
use crate::llvm::{
    DereferenceableAttr, Floats, IntegerOverflowFlags, Integers, Llvm, NonAggregate, PointerType, Pointers,
};
use crate::shared::integers::Sign;

/// Reads the same bits as another type.
///
/// ```mlir
/// %bits = llvm.bitcast %x : f32 to i32
/// ```
#[op(
    dialect = Llvm,
    name = "bitcast",
    traits = [Pure],
    format = "$arg attr-dict `:` type($arg) `to` type($res)",
    verify = Self::check,
    fold = Self::folded,
    fold_in_place = skip_earlier_cast::<Self>
)]
pub struct BitcastOp {
    arg: Operand<NonAggregate>,
    res: OpResult<NonAggregate>,
}

impl BitcastOp {
    fn check(self, ir: &Ir) -> Result {
        let from = self.arg(ir).ty(ir);
        let to = self.res(ir).ty(ir);
        match [from, to].map(|ty| ty.element_type_or_self(ir).get::<PointerType>(ir)) {
            [None, None] => {}
            [Some(source), Some(target)] => {
                ensure!(from.is_shaped(ir) == to.is_shaped(ir), "can't cast between a pointer and a vector");
                ensure!(source == target, "can't change an address space; 'llvm.addrspacecast' does that");
            }
            _ => bail!("can't cast {from} to {to}, since only one of them is a pointer"),
        }
        Ok(())
    }

    fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Value> {
        unchanged(self.arg(ir), self.res(ir), ir)
    }
}

/// The same place, as a pointer into another address space.
///
/// ```mlir
/// %generic = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "addrspacecast",
    traits = [Pure],
    format = "$arg attr-dict `:` type($arg) `to` type($res)",
    fold = Self::folded,
    fold_in_place = skip_earlier_cast::<Self>
)]
pub struct AddrSpaceCastOp {
    arg: Operand<Pointers>,
    res: OpResult<Pointers>,
}

impl AddrSpaceCastOp {
    fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Value> {
        unchanged(self.arg(ir), self.res(ir), ir)
    }
}

fn unchanged(arg: Value, res: Value, ir: &Ir) -> Option<Value> {
    (arg.ty(ir) == res.ty(ir)).then_some(arg)
}

/// Casts the operand of a cast of the same kind in place of its result.
fn skip_earlier_cast<Cast: OpKind>(cast: Op, ir: &mut Ir) -> Result<bool> {
    let earlier = cast.operands(ir)[0].defining_op(ir).filter(|earlier| earlier.is::<Cast>(ir));
    // Where values may be used before their definitions, casts can form a ring.
    let Some(earlier) = earlier.filter(|_| !cast.parent_region(ir).is_some_and(|region| region.is_graph(ir)))
    else {
        return Ok(false);
    };
    let origin = earlier.operands(ir)[0];
    if origin == cast.operands(ir)[0] {
        return Ok(false);
    }
    cast.set_operand(ir, 0, origin);
    Ok(true)
}

/// The pointer to an address.
///
/// ```mlir
/// %p = llvm.inttoptr %address dereferenceable<bytes = 8> : i64 to !llvm.ptr
/// ```
#[op(
    dialect = Llvm,
    name = "inttoptr",
    traits = [Pure],
    format = "$arg (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($arg) `to` type($res)",
    verify = Self::check
)]
pub struct IntToPtrOp {
    arg: Operand<Integers>,
    /// How much can be read through the result.
    dereferenceable: Option<Attr<DereferenceableAttr>>,
    res: OpResult<Pointers>,
}

impl IntToPtrOp {
    fn check(self, ir: &Ir) -> Result {
        check_dereferenceable(self.dereferenceable(ir), self.res(ir), ir)
    }
}

/// The address that a pointer has.
///
/// ```mlir
/// %address = llvm.ptrtoint %p : !llvm.ptr to i64
/// ```
#[op(dialect = Llvm, name = "ptrtoint", traits = [Pure], format = "$arg attr-dict `:` type($arg) `to` type($res)")]
pub struct PtrToIntOp {
    arg: Operand<Pointers>,
    res: OpResult<Integers>,
}

/// Widens an integer with copies of its sign.
///
/// ```mlir
/// %wide = llvm.sext %x : i8 to i32
/// ```
#[op(
    dialect = Llvm,
    name = "sext",
    traits = [Pure],
    format = "$arg attr-dict `:` type($arg) `to` type($res)",
    verify = check_widens,
    fold = Self::folded
)]
pub struct SExtOp {
    arg: Operand<Integers>,
    res: OpResult<Integers>,
}

impl SExtOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        resized(known.arg()?, Sign::Signed, self.res(ir), ir)
    }
}

/// Widens an integer with zeros.
///
/// ```mlir
/// %wide = llvm.zext nneg %x : i8 to i32
/// ```
#[op(
    dialect = Llvm,
    name = "zext",
    traits = [Pure],
    format = "(`nneg` $non_neg^)? $arg attr-dict `:` type($arg) `to` type($res)",
    verify = check_widens,
    fold = Self::folded
)]
pub struct ZExtOp {
    arg: Operand<Integers>,
    /// Whether a negative operand makes the result poison.
    #[field(name = "nonNeg")]
    non_neg: Attr<UnitAttr>,
    res: OpResult<Integers>,
}

impl ZExtOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        resized(known.arg()?, Sign::Unsigned, self.res(ir), ir)
    }
}

/// Keeps the low bits of an integer.
///
/// ```mlir
/// %low = llvm.trunc %x overflow<nuw> : i32 to i8
/// ```
#[op(
    dialect = Llvm,
    name = "trunc",
    traits = [Pure],
    format = "$arg (`overflow` `<` $overflow_flags^ `>`)? attr-dict `:` type($arg) `to` type($res)",
    fold = Self::folded
)]
pub struct TruncOp {
    arg: Operand<Integers>,
    /// Which changes of the number make the result poison.
    #[field(name = "overflowFlags", default = IntegerOverflowFlags::None)]
    overflow_flags: Attr<IntegerOverflowFlags>,
    res: OpResult<Integers>,
}

impl TruncOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        if let Some(constant) = known.arg() {
            return resized(constant, Sign::Unsigned, self.res(ir), ir).map(FoldResult::from);
        }
        let widening =
            self.arg(ir).defining_op(ir).filter(|op| op.is::<ZExtOp>(ir) || op.is::<SExtOp>(ir))?;
        unchanged(widening.operands(ir)[0], self.res(ir), ir).map(FoldResult::from)
    }
}

fn resized(constant: Attribute, sign: Sign, res: Value, ir: &Ir) -> Option<Attribute> {
    let width = res.ty(ir).element_type_or_self(ir).int_width(ir)?;
    Attribute::filled(ir, res.ty(ir), sign.resize(&constant.uniform_int(ir)?, width))
}

fn check_widens(cast: Op, ir: &Ir) -> Result {
    let from = cast.operands(ir)[0].ty(ir);
    let to = cast.results(ir)[0].ty(ir);
    let shape = |ty: Type| ty.get::<VectorType>(ir).map(|vector| (&vector.shape, vector.is_scalable()));
    let width = |ty: Type| ty.element_type_or_self(ir).int_width(ir);
    ensure!(shape(from) == shape(to), "can't change the shape, from {from} to {to}");
    ensure!(width(from) < width(to), "must widen, but casts {from} to {to}");
    Ok(())
}

/// The float that is nearest to a signed integer.
///
/// ```mlir
/// %r = llvm.sitofp %x : i32 to f32
/// ```
#[op(dialect = Llvm, name = "sitofp", traits = [Pure], format = "$arg attr-dict `:` type($arg) `to` type($res)")]
pub struct SiToFpOp {
    arg: Operand<Integers>,
    res: OpResult<Floats>,
}

/// The float that is nearest to an unsigned integer.
///
/// ```mlir
/// %r = llvm.uitofp %x : i32 to f32
/// ```
#[op(
    dialect = Llvm,
    name = "uitofp",
    traits = [Pure],
    format = "(`nneg` $non_neg^)? $arg attr-dict `:` type($arg) `to` type($res)"
)]
pub struct UiToFpOp {
    arg: Operand<Integers>,
    /// Whether an operand with its highest bit set makes the result poison.
    #[field(name = "nonNeg")]
    non_neg: Attr<UnitAttr>,
    res: OpResult<Floats>,
}

family! {
    options: { traits = [Pure], format = "$arg attr-dict `:` type($arg) `to` type($res)" },
    fields: { arg: Operand<Floats>, res: OpResult<Integers> },
    example: ["%r = ", " %x : f32 to i32"],
    ops: {
        /// Rounds towards zero, to a signed integer. What doesn't fit gives poison.
        FpToSiOp = "fptosi",
        /// Rounds towards zero, to an unsigned integer. What doesn't fit gives poison.
        FpToUiOp = "fptoui",
    },
}

/// The same number as a wider float.
///
/// ```mlir
/// %r = llvm.fpext %x : f32 to f64
/// ```
#[op(dialect = Llvm, name = "fpext", traits = [Pure], format = "$arg attr-dict `:` type($arg) `to` type($res)")]
pub struct FpExtOp {
    arg: Operand<Floats>,
    res: OpResult<Floats>,
}

/// The nearest number of a narrower float.
///
/// ```mlir
/// %r = llvm.fptrunc %x : f64 to f32
/// ```
#[op(dialect = Llvm, name = "fptrunc", traits = [Pure], format = "$arg attr-dict `:` type($arg) `to` type($res)")]
pub struct FpTruncOp {
    arg: Operand<Floats>,
    res: OpResult<Floats>,
}
