//! Short ways to create the ops that every lowering needs. Where a type is a vector, a constant is a splat.

use odessa::prelude::*;
use odessa::{Float, Int, Scalar, VectorType};

use crate::llvm::{
    AllocaOp, ArrayType, ConstantOp, ExtractValueOp, FCmpOp, FCmpPredicate, GepNoWrapFlags, GepOp, ICmpOp,
    ICmpPredicate, InsertValueOp, LoadOp, PointerType, PoisonOp, PtrToIntOp, SExtOp, SelectOp, StoreOp,
    StructType, TruncOp, ZExtOp, ZeroOp,
};
use crate::shared::integers::Sign;

/// An `O` that gives a `ty`.
pub(super) fn emit<O: OpKind>(rw: &mut Rewriter, operands: &[Value], ty: Type) -> Result<Value> {
    rw.value(OpState::new(O::def()).operands(operands.iter().copied()).results([ty]))
}

pub(super) fn unary<O: OpKind>(rw: &mut Rewriter, operand: Value) -> Result<Value> {
    emit::<O>(rw, &[operand], operand.ty(rw))
}

pub(super) fn binary<O: OpKind>(rw: &mut Rewriter, left: Value, right: Value) -> Result<Value> {
    emit::<O>(rw, &[left, right], left.ty(rw))
}

/// An `O` whose right operand is a constant.
pub(super) fn with_int<O: OpKind>(rw: &mut Rewriter, left: Value, right: i64) -> Result<Value> {
    let right = int(rw, left.ty(rw), right)?;
    binary::<O>(rw, left, right)
}

pub(super) fn constant(rw: &mut Rewriter, ty: Type, number: impl Into<Scalar>) -> Result<Value> {
    let Some(value) = Attribute::filled(rw, ty, number.into()) else { bail!("needs a constant of {ty}") };
    rw.value(ConstantOp::build(value).res(ty))
}

pub(super) fn int(rw: &mut Rewriter, ty: Type, value: i64) -> Result<Value> {
    constant(rw, ty, Int::new(width(rw, ty), value))
}

pub(super) fn float(rw: &mut Rewriter, ty: Type, value: f64) -> Result<Value> {
    let Some(format) = ty.element_type_or_self(rw).float_format(rw) else {
        bail!("needs floats, but has {ty}")
    };
    constant(rw, ty, Float::new(format, value))
}

/// The bits of a number, or of each number in a vector.
pub(super) fn width(cx: &Context, ty: Type) -> u32 {
    ty.element_type_or_self(cx).bit_width(cx).unwrap_or(64)
}

/// `element`, in a vector of the same length if `like` is one.
pub(super) fn shaped_like(cx: &Context, like: Type, element: Type) -> Result<Type> {
    if like.is::<VectorType>(cx) { like.with_element_type(cx, element) } else { Ok(element) }
}

pub(super) fn integers_like(cx: &Context, like: Type, width: u32) -> Result<Type> {
    shaped_like(cx, like, Type::integer(cx, width))
}

pub(super) fn compare(
    rw: &mut Rewriter,
    left: Value,
    predicate: ICmpPredicate,
    right: Value,
) -> Result<Value> {
    rw.value(ICmpOp::build(predicate, left, right))
}

pub(super) fn compare_to(
    rw: &mut Rewriter,
    left: Value,
    predicate: ICmpPredicate,
    right: i64,
) -> Result<Value> {
    let right = int(rw, left.ty(rw), right)?;
    compare(rw, left, predicate, right)
}

pub(super) fn compare_floats(
    rw: &mut Rewriter,
    left: Value,
    predicate: FCmpPredicate,
    right: Value,
) -> Result<Value> {
    rw.value(FCmpOp::build(predicate, left, right))
}

pub(super) fn select(rw: &mut Rewriter, condition: Value, yes: Value, no: Value) -> Result<Value> {
    rw.value(SelectOp::build(condition, yes, no))
}

/// Integers as wider or narrower ones.
pub(super) fn resize(rw: &mut Rewriter, value: Value, ty: Type, sign: Sign) -> Result<Value> {
    match (width(rw, value.ty(rw)).cmp(&width(rw, ty)), sign) {
        (std::cmp::Ordering::Equal, _) => Ok(value),
        (std::cmp::Ordering::Greater, _) => emit::<TruncOp>(rw, &[value], ty),
        (_, Sign::Signed) => emit::<SExtOp>(rw, &[value], ty),
        (_, Sign::Unsigned) => emit::<ZExtOp>(rw, &[value], ty),
    }
}

/// The type of the part at `position` of an aggregate.
pub(super) fn part_type(cx: &Context, whole: Type, position: &[i64]) -> Result<Type> {
    position.iter().try_fold(whole, |ty, &index| {
        let field =
            ty.get::<StructType>(cx).and_then(|record| record.elements().get(index as usize).copied());
        let element = ty.get::<ArrayType>(cx).map(|array| array.element_type);
        field.or(element).ok_or_else(|| odessa::error!("needs a part of {ty} that it lacks"))
    })
}

pub(super) fn extract(rw: &mut Rewriter, whole: Value, position: &[i64]) -> Result<Value> {
    let ty = part_type(rw, whole.ty(rw), position)?;
    rw.value(ExtractValueOp::build(whole, position.to_vec()).res(ty))
}

/// The aggregate of the type `ty` that has each value at its position.
pub(super) fn assemble(
    rw: &mut Rewriter,
    ty: Type,
    parts: impl IntoIterator<Item = (Vec<i64>, Value)>,
) -> Result<Value> {
    let mut whole = emit::<PoisonOp>(rw, &[], ty)?;
    for (position, part) in parts {
        whole = rw.value(InsertValueOp::build(whole, part, position))?;
    }
    Ok(whole)
}

/// The aggregate of the type `ty` whose members are `parts`.
pub(super) fn pack(rw: &mut Rewriter, ty: Type, parts: &[Value]) -> Result<Value> {
    assemble(rw, ty, (0..).map(|index| vec![index]).zip(parts.iter().copied()))
}

/// `base`, moved on by `count` values of the type `element` within what it points into.
pub(super) fn advance(rw: &mut Rewriter, base: Value, element: Type, count: Value) -> Result<Value> {
    let address = GepOp::build(base, [count], vec![GepOp::DYNAMIC], element);
    rw.value(address.no_wrap_flags(GepNoWrapFlags::Inbounds).res(base.ty(rw)))
}

/// The bytes of `count` values of the type `element`, on whichever target.
pub(super) fn size_in_bytes(rw: &mut Rewriter, element: Type, count: Value) -> Result<Value> {
    let pointer = PointerType::of(rw, 0);
    let null = emit::<ZeroOp>(rw, &[], pointer)?;
    let end = rw.value(GepOp::build(null, [count], vec![GepOp::DYNAMIC], element).res(pointer))?;
    emit::<PtrToIntOp>(rw, &[end], Type::I64)
}

pub(super) fn load(rw: &mut Rewriter, address: Value, ty: Type) -> Result<Value> {
    rw.value(LoadOp::build(address).res(ty))
}

pub(super) fn store(rw: &mut Rewriter, value: Value, address: Value) -> Result {
    rw.create(StoreOp::build(value, address)).map(drop)
}

/// Stack memory for `count` values of the type `element`.
pub(super) fn stack_memory(rw: &mut Rewriter, element: Type, count: Value) -> Result<Value> {
    rw.value(AllocaOp::build(count, element).res(PointerType::of(rw, 0)))
}

/// The operands of `op`, or some of them, in their lowered types.
pub(super) fn lowered(rw: &mut Rewriter, values: Vec<Value>) -> Result<Vec<Value>> {
    values.into_iter().map(|value| rw.converted(value)).collect()
}

/// Gives `to` the attributes that others have put on `from`.
pub(super) fn copy_discardable_attrs(from: Op, to: Op, ir: &mut Ir) -> Result {
    for attr in from.discardable_attrs(ir).to_vec() {
        let name = attr.name.text(ir).as_bytes().to_vec();
        // On the ops of this dialect, what is LLVM's own has no prefix.
        let field = name.strip_prefix(b"llvm.").filter(|field| has_field(to, field, ir));
        to.set_attr(ir, field.unwrap_or(&name), attr.value)?;
    }
    Ok(())
}

pub(super) fn has_field(op: Op, name: &[u8], ir: &Ir) -> bool {
    op.def(ir).is_some_and(|def| def.attrs.iter().any(|field| field.name.as_bytes() == name))
}
