//! Constraints on types.

use std::marker::PhantomData;

use super::{AnyOf, Has, container_of};
use crate::ir::shapes::Shaped;
use crate::ir::{
    ComplexType, Context, FloatFormat, FloatType, FunctionType, IndexType, IntegerType, MemRefType, NoneType,
    Outline, RankedTensorType, Signedness, TupleType, Type, TypeConstraint, TypeKind, UnrankedMemRefType,
    UnrankedTensorType, VectorType,
};
use crate::type_constraint;

type_constraint! {
    /// A shaped type whose every dimension is known.
    #[derive(Debug)]
    pub StaticShape = "of static shape", |cx, ty| ty.has_static_shape(cx) || ty.hides_shape(cx);
    /// A vector with a scalable dimension.
    #[derive(Debug)]
    pub ScalableVector = "a scalable vector", |cx, ty| ty.get::<VectorType>(cx).is_some_and(VectorType::is_scalable);
    /// A vector with no scalable dimension.
    #[derive(Debug)]
    pub FixedVector = "a fixed-length vector", |cx, ty| ty.get::<VectorType>(cx).is_some_and(|vector| !vector.is_scalable());
    /// A memref whose layout comes to strides and an offset.
    #[derive(Debug)]
    pub Strided = "strided", |cx, ty| ty.get::<MemRefType>(cx).is_some_and(|memref| memref.strided(cx).is_some());
}

/// Every type.
#[derive(Debug)]
pub struct AnyType;

impl TypeConstraint for AnyType {
    #[inline]
    fn accepts(_: &Context, _: Type) -> bool {
        true
    }

    fn describe() -> String {
        "any type".into()
    }

    fn __outline(_: &Context) -> Outline {
        Outline::Anything
    }
}

/// An integer of any width and signedness.
pub type AnyInteger = IntegerType;
/// A float of any format.
pub type AnyFloat = FloatType;
/// `index`.
pub type Index = IndexType;
/// A signless integer or `index`.
pub type SignlessIntegerOrIndex = AnyOf<(SignlessInteger, Index)>;

macro_rules! builtin_kinds {
    ($($kind:ty = $description:literal $(, $fixed:expr)?;)*) => {$(
        impl TypeConstraint for $kind {
            $(const FIXED: Option<fn(&Context) -> Type> = Some(|_| $fixed);)?

            #[inline]
            fn accepts(cx: &Context, ty: Type) -> bool {
                ty.is::<$kind>(cx)
            }

            fn describe() -> String {
                $description.into()
            }

            fn __outline(_: &Context) -> Outline {
                Outline::Kind(<$kind as TypeKind>::def())
            }
        }
    )*};
}

builtin_kinds! {
    IntegerType = "an integer";
    IndexType = "index", Type::INDEX;
    FloatType = "a float";
    NoneType = "none", Type::NONE;
    ComplexType = "a complex";
    FunctionType = "a function type";
    TupleType = "a tuple";
    VectorType = "a vector";
    RankedTensorType = "a ranked tensor";
    UnrankedTensorType = "an unranked tensor";
    MemRefType = "a ranked memref";
    UnrankedMemRefType = "an unranked memref";
}

macro_rules! integers {
    ($($(#[$meta:meta])* $name:ident = $prefix:literal, $signedness:ident, $any:ident = $description:literal;)*) => {$(
        #[doc = concat!("Takes ", $description, " of any width.")]
        #[derive(Debug)]
        pub struct $any;

        impl TypeConstraint for $any {
            #[inline]
            fn accepts(cx: &Context, ty: Type) -> bool {
                ty.signedness(cx) == Some(Signedness::$signedness)
            }

            fn describe() -> String {
                $description.into()
            }

            fn __outline(cx: &Context) -> Outline {
                IntegerType::__outline(cx).narrowed()
            }
        }

        $(#[$meta])*
        #[derive(Debug)]
        pub struct $name<const WIDTH: u32>;

        impl<const WIDTH: u32> TypeConstraint for $name<WIDTH> {
            const FIXED: Option<fn(&Context) -> Type> = Some(|cx| match Signedness::$signedness {
                Signedness::Signless => Type::integer(cx, WIDTH),
                signedness => Type::intern(cx, IntegerType { width: WIDTH, signedness }),
            });

            #[inline]
            fn accepts(cx: &Context, ty: Type) -> bool {
                ty.get(cx) == Some(&IntegerType { width: WIDTH, signedness: Signedness::$signedness })
            }

            fn describe() -> String {
                format!("{}{WIDTH}", $prefix)
            }
        }
    )*};
}

integers! {
    /// The signless integer of that width.
    Signless = "i", Signless, SignlessInteger = "a signless integer";
    /// The signed integer of that width.
    Signed = "si", Signed, SignedInteger = "a signed integer";
    /// The unsigned integer of that width.
    Unsigned = "ui", Unsigned, UnsignedInteger = "an unsigned integer";
}

/// `i1`.
pub type I1 = Signless<1>;
/// `i8`.
pub type I8 = Signless<8>;
/// `i16`.
pub type I16 = Signless<16>;
/// `i32`.
pub type I32 = Signless<32>;
/// `i64`.
pub type I64 = Signless<64>;

macro_rules! floats {
    ($($name:ident = $keyword:literal;)*) => {$(
        #[doc = concat!("`", $keyword, "`.")]
        #[derive(Debug)]
        pub struct $name;

        impl TypeConstraint for $name {
            const FIXED: Option<fn(&Context) -> Type> = Some(|cx| Type::float(cx, FloatFormat::$name));

            fn accepts(cx: &Context, ty: Type) -> bool {
                ty.float_format(cx) == Some(FloatFormat::$name)
            }

            fn describe() -> String {
                $keyword.into()
            }
        }
    )*};
}

floats! {
    BF16 = "bf16";
    F16 = "f16";
    F32 = "f32";
    F64 = "f64";
    F80 = "f80";
    F128 = "f128";
    TF32 = "tf32";
    F4E2M1FN = "f4E2M1FN";
    F6E2M3FN = "f6E2M3FN";
    F6E3M2FN = "f6E3M2FN";
    F8E3M4 = "f8E3M4";
    F8E4M3 = "f8E4M3";
    F8E4M3FN = "f8E4M3FN";
    F8E4M3FNUZ = "f8E4M3FNUZ";
    F8E4M3B11FNUZ = "f8E4M3B11FNUZ";
    F8E5M2 = "f8E5M2";
    F8E5M2FNUZ = "f8E5M2FNUZ";
    F8E8M0FNU = "f8E8M0FNU";
}

macro_rules! containers {
    ($($name:ident = $description:literal, $kinds:ty;)*) => {$(
        #[doc = concat!("Takes ", $description, " whose element type passes `C`.")]
        #[derive(Debug)]
        pub struct $name<C: ?Sized = AnyType>(PhantomData<fn() -> C>);

        impl<C: TypeConstraint + ?Sized> TypeConstraint for $name<C> {
            #[inline]
            fn accepts(cx: &Context, ty: Type) -> bool {
                <$kinds>::accepts(cx, ty) && ty.element_type(cx).is_none_or(|element| C::accepts(cx, element))
            }

            fn describe() -> String {
                container_of($description, &C::describe())
            }

            fn __outline(cx: &Context) -> Outline {
                let kinds = <$kinds>::__outline(cx);
                if C::__outline(cx) == Outline::Anything { kinds } else { kinds.narrowed() }
            }
        }
    )*};
}

containers! {
    TensorOf = "a tensor", AnyOf<(RankedTensorType, UnrankedTensorType)>;
    RankedTensorOf = "a ranked tensor", RankedTensorType;
    VectorOf = "a vector", VectorType;
    MemRefOf = "a ranked memref", MemRefType;
    AnyRankMemRefOf = "a ranked or unranked memref", AnyOf<(MemRefType, UnrankedMemRefType)>;
    ShapedOf = "a shaped type", AnyOf<(VectorType, TensorOf, AnyRankMemRefOf, Has<dyn Shaped>, MaybeShaped)>;
}

type_constraint! {
    MaybeShaped = "a type that hides its shape", |cx, ty| ty.hides_shape(cx);
}

/// A complex whose parts pass `C`.
#[derive(Debug)]
pub struct ComplexOf<C: ?Sized>(PhantomData<fn() -> C>);

impl<C: TypeConstraint + ?Sized> TypeConstraint for ComplexOf<C> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        ty.get::<ComplexType>(cx).is_some_and(|complex| C::accepts(cx, complex.element))
    }

    fn describe() -> String {
        container_of("a complex", &C::describe())
    }
}

/// A tuple whose every element passes `C`.
#[derive(Debug)]
pub struct TupleOf<C: ?Sized>(PhantomData<fn() -> C>);

impl<C: TypeConstraint + ?Sized> TypeConstraint for TupleOf<C> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        ty.get::<TupleType>(cx).is_some_and(|tuple| tuple.elements.iter().all(|&each| C::accepts(cx, each)))
    }

    fn describe() -> String {
        container_of("a tuple", &C::describe())
    }
}

/// A type that passes `C`, or a vector or a tensor of one.
#[derive(Debug)]
pub struct Like<C: ?Sized>(PhantomData<fn() -> C>);

impl<C: TypeConstraint + ?Sized> TypeConstraint for Like<C> {
    #[inline]
    fn accepts(cx: &Context, ty: Type) -> bool {
        C::accepts(cx, ty) || VectorOf::<C>::accepts(cx, ty) || TensorOf::<C>::accepts(cx, ty)
    }

    fn describe() -> String {
        format!("{}, or a vector or tensor of that", C::describe())
    }

    fn __outline(cx: &Context) -> Outline {
        Outline::Either(vec![C::__outline(cx), VectorOf::<C>::__outline(cx), TensorOf::<C>::__outline(cx)])
    }
}

/// A shaped type of a rank from `MIN` to `MAX`; with one argument, of exactly that rank.
#[derive(Debug)]
pub struct Rank<const MIN: usize, const MAX: usize = MIN>;

impl<const MIN: usize, const MAX: usize> TypeConstraint for Rank<MIN, MAX> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        ty.rank(cx).is_some_and(|rank| (MIN..=MAX).contains(&rank)) || ty.hides_shape(cx)
    }

    fn describe() -> String {
        format!("of rank {}", crate::ir::Count { min: MIN, max: MAX })
    }
}

/// A shaped type of rank `MIN` or more.
pub type MinRank<const MIN: usize> = Rank<MIN, { usize::MAX }>;

/// A type of static shape that has `MIN` to `MAX` elements; with one argument, exactly that many.
#[derive(Debug)]
pub struct ElementCount<const MIN: usize, const MAX: usize = MIN>;

impl<const MIN: usize, const MAX: usize> TypeConstraint for ElementCount<MIN, MAX> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        let count = ty.element_count(cx).and_then(|count| usize::try_from(count).ok());
        count.is_some_and(|count| (MIN..=MAX).contains(&count)) || ty.hides_shape(cx)
    }

    fn describe() -> String {
        format!("of {} elements", crate::ir::Count { min: MIN, max: MAX })
    }
}

/// A shaped type whose dimension `INDEX` has the size `SIZE`. A negative index counts from the end.
#[derive(Debug)]
pub struct DimSize<const INDEX: isize, const SIZE: i64>;

impl<const INDEX: isize, const SIZE: i64> TypeConstraint for DimSize<INDEX, SIZE> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        let shape = ty.shape(cx).unwrap_or_default();
        let origin = if INDEX < 0 { shape.len() } else { 0 };
        let size = origin.checked_add_signed(INDEX).and_then(|index| shape.get(index));
        size.is_some_and(|size| size.fixed() == Some(SIZE)) || ty.hides_shape(cx)
    }

    fn describe() -> String {
        format!("of size {SIZE} in dimension {INDEX}")
    }
}

/// An integer or a float of `MIN` to `MAX` bits; with one argument, of exactly that many.
#[derive(Debug)]
pub struct Width<const MIN: usize, const MAX: usize = MIN>;

impl<const MIN: usize, const MAX: usize> TypeConstraint for Width<MIN, MAX> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        ty.bit_width(cx).is_some_and(|bits| (MIN..=MAX).contains(&(bits as usize)))
    }

    fn describe() -> String {
        format!("{} bits wide", crate::ir::Count { min: MIN, max: MAX })
    }
}

/// For `computed`: the element type of a shaped type, and any other type itself.
pub fn element_type(cx: &Context, ty: Type) -> Type {
    ty.element_type_or_self(cx)
}

/// For `computed`: `i1`, in the shape of `ty` if that is a vector or a tensor.
pub fn bool_like(cx: &Context, ty: Type) -> Option<Type> {
    if ty.is_shaped(cx) { ty.with_element_type(cx, Type::I1).ok() } else { Some(Type::I1) }
}
