//! Which types LLVM has, as the constraints of this dialect's ops.

use std::collections::HashSet;
use std::marker::PhantomData;

use odessa::constraints::ArrayOf;
use odessa::prelude::*;
use odessa::{DenseElementsAttr, DictionaryAttr, OpaqueType, TypeConstraint, VectorType};

use super::{
    AccessGroupAttr, AliasScopeAttr, ArrayType, FunctionType, Llvm, PointerType, PpcFp128Type, StructType,
    TargetExtType, TbaaTagAttr, VoidType,
};

odessa::type_constraint! {
    /// A type that LLVM has, whatever is inside it.
    #[derive(Debug)]
    pub LlvmType = "an LLVM type", |cx, ty| {
        ty.is_signless_integer(cx)
            || std::ptr::eq((ty.def(cx).dialect)(), Llvm::def())
            || LlvmFloat::accepts(cx, ty)
            || ty.get::<VectorType>(cx).is_some_and(|vector| vector.shape.len() == 1)
            || is_unchecked(cx, ty)
    };
    /// A float that LLVM has.
    #[derive(Debug)]
    pub LlvmFloat = "an LLVM float", |cx, ty| is_builtin_float(cx, ty) || ty.is::<PpcFp128Type>(cx);
    /// A vector of one dimension, of integers, floats or pointers.
    #[derive(Debug)]
    pub LlvmVector = "an LLVM vector", |cx, ty| vector_element(cx, ty).is_some();
    /// A struct or an array.
    pub(super) Aggregate = "an LLVM struct or array", |cx, ty| ty.is::<StructType>(cx) || ty.is::<ArrayType>(cx);
    /// A type of LLVM that is no struct and no array.
    pub(super) NonAggregate = "an LLVM type that is no struct or array", |cx, ty| {
        LlvmType::accepts(cx, ty) && !Aggregate::accepts(cx, ty)
    };
    /// A type of LLVM that has values.
    pub(super) ValueType = "an LLVM type that has values", |cx, ty| {
        LlvmType::accepts(cx, ty) && !ty.is::<VoidType>(cx) && !ty.is::<FunctionType>(cx)
    };
    /// A type whose values can be loaded and stored.
    pub(super) Loadable = "an LLVM type that has a size", |cx, ty| {
        ValueType::accepts(cx, ty)
            && !ty.get::<StructType>(cx).is_some_and(StructType::is_opaque)
            && ty.get::<TargetExtType>(cx).is_none_or(TargetExtType::can_be_in_memory)
    };
}

odessa::attr_constraint! {
    /// Dense elements that are integers.
    #[derive(Debug)]
    pub IntegerElements = "dense integer elements", |cx, attr| {
        attr.get::<DenseElementsAttr>(cx).is_some_and(|dense| dense.ty.element_type_or_self(cx).int_width(cx).is_some())
    };
}

/// A pointer into address space 0.
pub(super) struct DefaultPointer;

impl TypeConstraint for DefaultPointer {
    const FIXED: Option<fn(&Context) -> Type> = Some(|cx| PointerType::of(cx, 0));

    fn accepts(cx: &Context, ty: Type) -> bool {
        ty.get::<PointerType>(cx).is_some_and(|pointer| pointer.address_space == 0)
    }

    fn describe() -> String {
        "a pointer into address space 0".into()
    }
}

/// An [`LlvmVector`] whose elements pass `C`.
pub(super) struct LlvmVectorOf<C>(PhantomData<C>);

impl<C: TypeConstraint> TypeConstraint for LlvmVectorOf<C> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        vector_element(cx, ty).is_some_and(|element| C::accepts(cx, element))
    }

    fn describe() -> String {
        format!("an LLVM vector in which each element is {}", C::describe())
    }
}

/// What passes `C`, or an [`LlvmVector`] of that.
pub(super) type ScalarOrVector<C> = AnyOf<(C, LlvmVectorOf<C>)>;
/// A signless integer, or a vector of them.
pub(super) type Integers = ScalarOrVector<SignlessInteger>;
/// A float, or a vector of them.
pub(super) type Floats = ScalarOrVector<LlvmFloat>;
/// A pointer, or a vector of them.
pub(super) type Pointers = ScalarOrVector<PointerType>;

fn is_builtin_float(cx: &Context, ty: Type) -> bool {
    ty.float_format(cx)
        .is_some_and(|format| matches!(format.name(), "f64" | "f32" | "f16" | "bf16" | "f80" | "f128"))
}

/// Whether `ty` is kept as text, and may be one that LLVM has: one with this dialect's prefix, or a pointer of `ptr`.
fn is_unchecked(cx: &Context, ty: Type) -> bool {
    ty.get::<OpaqueType>(cx).is_some_and(|opaque| match opaque.dialect.as_str() {
        "ptr" => opaque.body.starts_with("ptr<"),
        dialect => dialect == "llvm",
    })
}

fn vector_element(cx: &Context, ty: Type) -> Option<Type> {
    let element = ty.get::<VectorType>(cx).filter(|vector| vector.shape.len() == 1)?.element;
    let is_allowed = element.is_signless_integer(cx)
        || is_builtin_float(cx, element)
        || element.is::<PointerType>(cx)
        || is_unchecked(cx, element);
    is_allowed.then_some(element)
}

/// Whether LLVM has `ty` and every type inside it.
pub(super) fn is_llvm_throughout(cx: &Context, ty: Type) -> bool {
    let mut seen = HashSet::new();
    let mut pending = Vec::new();
    let mut next = Some(ty);
    while let Some(ty) = next {
        if !LlvmType::accepts(cx, ty) {
            return false;
        }
        if let Some(vector) = ty.get::<VectorType>(cx) {
            pending.push(vector.element);
        } else if let Some(array) = ty.get::<ArrayType>(cx) {
            pending.push(array.element_type);
        } else if let Some(record) = ty.get::<StructType>(cx).filter(|_| seen.insert(ty)) {
            pending.extend(record.elements());
        } else if let Some(function) = ty.get::<FunctionType>(cx).filter(|_| seen.insert(ty)) {
            pending.push(function.return_type);
            pending.extend(&function.params);
        } else if let Some(target) = ty.get::<TargetExtType>(cx).filter(|_| seen.insert(ty)) {
            pending.extend(&target.type_params);
        }
        next = pending.pop();
    }
    true
}

/// The groups that an access belongs to.
pub type AccessGroups = ArrayOf<AccessGroupAttr>;
/// Scopes of accesses.
pub type AliasScopes = ArrayOf<AliasScopeAttr>;
/// The types of the source language that an access is to.
pub type TbaaTags = ArrayOf<TbaaTagAttr>;
/// A dictionary for each argument, or for each result.
pub type Dictionaries = ArrayOf<DictionaryAttr>;
