//! The type of LLVM that holds each value.

use odessa::prelude::*;
use odessa::{ComplexType, MemRefType, Nested, TypeConstraint, VectorType};

use crate::llvm::{ArrayType, LlvmFloat, LlvmType, PointerType, StructType, is_llvm_throughout};

/// How often a type may stand for another, or hold one, before its rules are taken to go in a circle.
const MAX_DEPTH: usize = 100;

/// A type of a dialect that `--convert-to-llvm` can lower.
#[interface(on = Type)]
pub trait LowersToLlvm {
    /// The type that holds its values. That is lowered in turn, so it may be a memref or an `index`.
    fn lowered(&self, cx: &Context) -> Result<Type>;
}

/// What `--convert-to-llvm` makes of `ty`.
pub fn lowered_type(cx: &Context, ty: Type) -> Result<Type> {
    lower(cx, ty, 0)
}

fn lower(cx: &Context, ty: Type, depth: usize) -> Result<Type> {
    ensure!(depth < MAX_DEPTH, "can't be lowered: the lowering of {ty} does not end");
    if let Some(own) = ty.interface::<dyn LowersToLlvm>(cx) {
        lower(cx, own.lowered(cx)?, depth + 1)
    } else if let Some(width) = ty.int_width(cx).filter(|&width| width > 0) {
        Ok(Type::integer(cx, width))
    } else if let Some(format) = ty.float_format(cx).filter(|format| format.width() <= 8) {
        Ok(Type::integer(cx, format.width()))
    } else if LlvmFloat::accepts(cx, ty) {
        Ok(ty)
    } else if let Some(complex) = ty.get::<ComplexType>(cx) {
        StructType::of(cx, [lower(cx, complex.element, depth + 1)?; 2])
    } else if let Some(vector) = ty.get::<VectorType>(cx) {
        lower_vector(cx, vector, lower(cx, vector.element, depth + 1)?)
    } else if let Some(memref) = ty.get::<MemRefType>(cx) {
        ensure!(memref.strided(cx).is_some(), "can't be lowered: the layout of {ty} has no strides");
        descriptor_type(cx, pointer_into(cx, ty)?, memref.shape.len())
    } else if ty.is_memref(cx) {
        StructType::of(cx, [Type::I64, PointerType::of(cx, 0)])
    } else if ty.is::<odessa::FunctionType>(cx) {
        Ok(PointerType::of(cx, 0))
    } else if LlvmType::accepts(cx, ty) && ty.int_width(cx).is_none() {
        lower_inside(cx, ty, depth)
    } else if ty.is_builtin(cx) {
        bail!("can't be lowered: LLVM has nothing like {ty}")
    } else {
        bail!("can't be lowered: {ty} lacks the interface `LowersToLlvm`")
    }
}

/// LLVM's vectors have one dimension, so the others become arrays.
fn lower_vector(cx: &Context, vector: &VectorType, element: Type) -> Result<Type> {
    let Some((&last, outer)) = vector.shape.split_last() else {
        return Type::new(cx, VectorType { shape: vec![1.into()], scalable: vec![false], element });
    };
    ensure!(outer.len() < MAX_DEPTH, "can't be lowered: a vector has over {MAX_DEPTH} dimensions");
    let is_scalable = |position: usize| vector.scalable.get(position) == Some(&true);
    ensure!(!(0..outer.len()).any(is_scalable), "can't be lowered: only a vector's last dimension can scale");
    let row = VectorType { shape: vec![last], scalable: vec![is_scalable(outer.len())], element };
    array_of(cx, outer, Type::new(cx, row)?)
}

fn lower_inside(cx: &Context, ty: Type, depth: usize) -> Result<Type> {
    if is_llvm_throughout(cx, ty) {
        return Ok(ty);
    }
    // The callback of `replace` can't fail, so an error waits here.
    let mut failure = None;
    let lowered = ty.replace(cx, |part| match part {
        Nested::Type(inner) if inner != ty => {
            Some(lower(cx, inner, depth + 1).map_err(|error| failure = Some(error)).unwrap_or(inner).into())
        }
        _ => None,
    });
    failure.map_or(lowered, Err)
}

/// Arrays in arrays, of a static `shape`.
pub(super) fn array_of(cx: &Context, shape: &[odessa::Dim], element: Type) -> Result<Type> {
    shape.iter().rev().try_fold(element, |element_type, size| {
        Type::new(cx, ArrayType { element_type, num_elements: size.to_stored().unsigned_abs() })
    })
}

/// The pointer to free, the pointer to the elements, the offset, the sizes and the strides.
fn descriptor_type(cx: &Context, pointer: Type, rank: usize) -> Result<Type> {
    let list = Type::new(cx, ArrayType { element_type: Type::I64, num_elements: rank as u64 })?;
    let lists = if rank == 0 { &[][..] } else { &[list, list] };
    StructType::of(cx, [&[pointer, pointer, Type::I64], lists].concat())
}

/// The pointer into the memory space of a memref.
pub(super) fn pointer_into(cx: &Context, memref: Type) -> Result<Type> {
    address_space(cx, memref).map(|space| PointerType::of(cx, space))
}

pub(super) fn address_space(cx: &Context, memref: Type) -> Result<u32> {
    let Some(space) = memref.memory_space(cx) else { return Ok(0) };
    let number = space.as_i64(cx).and_then(|number| u32::try_from(number).ok());
    number.ok_or_else(|| odessa::error!("can't be lowered: the memory space {space} is no address space"))
}
