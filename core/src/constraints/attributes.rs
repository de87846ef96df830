//! Constraints on attributes, each with the Rust value that its accessors give.

use std::any::TypeId;
use std::marker::PhantomData;

use super::{AnyType, F32, F64, I8, I16, I32, I64, Index, container_of};
use crate::ir::{
    AffineMap, AffineMapAttr, ArrayAttr, AttrConstraint, AttrKind, AttrSyntax, Attribute, Context, Count,
    DenseArrayAttr, DenseElementsAttr, DenseResourceAttr, DenseStringsAttr, DictionaryAttr, DistinctAttr,
    Float, FloatAttr, FloatFormat, Int, IntegerAttr, IntegerSet, IntegerSetAttr, Location, LocationAttr,
    Name, Outline, Result, Scalar, Signedness, SparseElementsAttr, StridedLayoutAttr, StringAttr,
    SymbolRefAttr, Text, Tokens, Type, TypeAttr, TypeConstraint, UnitAttr,
};
use crate::{attr_constraint, ensure, error};

attr_constraint! {
    /// Every attribute.
    #[derive(Debug)]
    pub AnyAttr = "any attribute", |_, _| true;
    /// An integer from `MIN` to `MAX`, or a dense array of such.
    #[derive(Debug)]
    pub InRange<const MIN: i64, const MAX: i64> = format!("from {MIN} to {MAX}"), |cx, attr| {
        all_integers(cx, attr, |value| (MIN..=MAX).contains(&value))
    };
    /// An integer of at least `MIN`, or a dense array of such.
    #[derive(Debug)]
    pub AtLeast<const MIN: i64> = format!("at least {MIN}"), |cx, attr| all_integers(cx, attr, |value| value >= MIN);
    /// An integer of at most `MAX`, or a dense array of such.
    #[derive(Debug)]
    pub AtMost<const MAX: i64> = format!("at most {MAX}"), |cx, attr| all_integers(cx, attr, |value| value <= MAX);
    /// The integer `VALUE`, or a dense array of nothing else.
    #[derive(Debug)]
    pub Equals<const VALUE: i64> = format!("equal to {VALUE}"), |cx, attr| all_integers(cx, attr, |value| value == VALUE);
    /// An integer that is a power of two, or a dense array of such.
    #[derive(Debug)]
    pub PowerOfTwo = "a power of two", |cx, attr| all_integers(cx, attr, |value| value > 0 && value.count_ones() == 1);
    /// An array or a dense array of `MIN` to `MAX` elements.
    #[derive(Debug)]
    pub Length<const MIN: usize, const MAX: usize> = format!("{} elements long", Count { min: MIN, max: MAX }), |cx, attr| {
        let length = attr.as_array(cx).map(<[_]>::len).or_else(|| Some(attr.get::<DenseArrayAttr>(cx)?.len));
        length.is_some_and(|length| (MIN..=MAX).contains(&length))
    };
}

/// An array or a dense array of `MIN` elements or more.
pub type MinLength<const MIN: usize> = Length<MIN, { usize::MAX }>;

/// Declares constraints whose value is the attribute itself, and which only take attributes that have a type.
macro_rules! typed {
    ($($(#[$meta:meta])* $name:ident = $description:literal, |$cx:ident, $attr:ident| $test:expr;)*) => {$(
        $(#[$meta])*
        #[derive(Debug)]
        pub struct $name;

        impl AttrConstraint for $name {
            type Value<'a> = Attribute;
            type Owned = Attribute;
            const __STARTS: Tokens = Tokens::TYPED_ATTRIBUTE;

            fn read($cx: &Context, $attr: Attribute) -> Option<Attribute> {
                $test.then_some($attr)
            }

            fn write(_: &Context, attr: Attribute) -> Result<Attribute> {
                Ok(attr)
            }

            fn describe() -> String {
                $description.into()
            }
        }
    )*};
}

typed! {
    /// An attribute that has a type.
    TypedAttr = "an attribute with a type", |cx, attr| attr.ty(cx).is_some();
    /// Dense, sparse or resource elements.
    ElementsAttr = "an elements attribute", |cx, attr| {
        attr.is::<DenseElementsAttr>(cx)
            || attr.is::<DenseStringsAttr>(cx)
            || attr.is::<SparseElementsAttr>(cx)
            || attr.is::<DenseResourceAttr>(cx)
    };
}

/// What an integer starts with. An `i1` is read from a number too.
const INTEGER: Tokens = Tokens::NUMBER.or(Tokens::BOOLEAN);

fn all_integers(cx: &Context, attr: Attribute, test: impl Fn(i64) -> bool) -> bool {
    match attr.get::<DenseArrayAttr>(cx) {
        Some(array) => array.element.int_width(cx).is_some() && array.integers().all(test),
        None => attr.as_i64(cx).is_some_and(test),
    }
}

/// Implements a constraint from its description, its syntax, its first tokens and its two conversions.
macro_rules! conversions {
    ($(
        $name:ty = $description:literal, $syntax:expr, $kind:ty, starts $starts:expr;
        read |$read_cx:pat_param, $attr:ident| -> $value:ty { $read:expr }
        write |$write_cx:pat_param, $given:tt: $owned:ty| $write:expr;
    )*) => {$(
        impl AttrConstraint for $name {
            type Value<'a> = $value;
            type Owned = $owned;
            const SYNTAX: AttrSyntax = $syntax;
            const __STARTS: Tokens = $starts;

            #[inline]
            fn read($read_cx: &Context, $attr: Attribute) -> Option<Self::Value<'_>> {
                $read
            }

            fn write($write_cx: &Context, $given: $owned) -> Result<Attribute> {
                $write
            }

            fn describe() -> String {
                $description.into()
            }

            fn __outline(_: &Context) -> Outline {
                let kind = Outline::Kind(<$kind as AttrKind>::def());
                if TypeId::of::<$name>() == TypeId::of::<$kind>() { kind } else { kind.narrowed() }
            }
        }
    )*};
}

/// `true` or `false`.
#[derive(Debug)]
pub struct BoolAttr;

/// The string that names a symbol. A format spells it `@name`.
#[derive(Debug)]
pub struct SymbolName;

/// A reference to a symbol of the nearest table, such as `@f`.
#[derive(Debug)]
pub struct FlatSymbolRef;

conversions! {
    UnitAttr = "a unit attribute", AttrSyntax::Closed, UnitAttr, starts Tokens::of(&["unit"]);
    read |_, attr| -> () { (attr == Attribute::UNIT).then_some(()) }
    write |_, (): ()| Ok(Attribute::UNIT);

    BoolAttr = "a boolean", AttrSyntax::OfType(|_| Type::I1), IntegerAttr, starts INTEGER;
    read |_, attr| -> bool { attr.as_bool() }
    write |_, value: bool| Ok(Attribute::bool(value));

    StringAttr = "a string", AttrSyntax::OfType(|_| Type::NONE), StringAttr, starts Tokens::STRING;
    read |cx, attr| -> &'a str { attr.as_text(cx).map(Text::as_str) }
    write |cx, text: Text| Ok(Attribute::string(cx, text));

    SymbolName = "a string", AttrSyntax::SymbolName, StringAttr, starts Tokens::SYMBOL;
    read |cx, attr| -> &'a Text { attr.as_text(cx) }
    write |cx, text: Text| Ok(Attribute::string(cx, text));

    FlatSymbolRef = "a flat symbol reference", AttrSyntax::Closed, SymbolRefAttr, starts Tokens::SYMBOL;
    read |cx, attr| -> &'a Text {
        attr.get::<SymbolRefAttr>(cx).filter(|symbol| symbol.nested.is_empty()).map(|symbol| symbol.root.text(cx))
    }
    write |cx, text: Text| Attribute::new(cx, SymbolRefAttr { root: Name::new(cx, text), nested: Vec::new() });

    TypeAttr = "a type", AttrSyntax::Closed, TypeAttr, starts Tokens::TYPE;
    read |cx, attr| -> Type { attr.as_type(cx) }
    write |cx, ty: Type| Ok(Attribute::of_type(cx, ty));

    ArrayAttr = "an array", AttrSyntax::Closed, ArrayAttr, starts Tokens::of(&["["]);
    read |cx, attr| -> &'a [Attribute] { attr.as_array(cx) }
    write |cx, elements: Vec<Attribute>| Ok(Attribute::array(cx, elements));

    AffineMapAttr = "an affine map", AttrSyntax::Closed, AffineMapAttr, starts Tokens::of(&["affine_map"]).or(Tokens::HASH);
    read |cx, attr| -> &'a AffineMap { attr.get::<AffineMapAttr>(cx).map(|attr| &attr.map) }
    write |cx, map: AffineMap| Attribute::new(cx, AffineMapAttr { map });

    IntegerSetAttr = "an affine set", AttrSyntax::Closed, IntegerSetAttr, starts Tokens::of(&["affine_set"]).or(Tokens::HASH);
    read |cx, attr| -> &'a IntegerSet { attr.get::<IntegerSetAttr>(cx).map(|attr| &attr.set) }
    write |cx, set: IntegerSet| Attribute::new(cx, IntegerSetAttr { set });

    LocationAttr = "a location", AttrSyntax::Closed, LocationAttr, starts Tokens::of(&["loc"]).or(Tokens::HASH);
    read |cx, attr| -> Location { Location::from_attribute(cx, attr) }
    write |cx, location: Location| Ok(location.to_attribute(cx));
}

/// Builtin attributes whose value is their own struct.
macro_rules! whole {
    ($($kind:ident = $description:literal, $syntax:ident, starts $starts:expr;)*) => {
        conversions! {$(
            $kind = $description, AttrSyntax::$syntax, $kind, starts $starts;
            read |cx, attr| -> &'a $kind { attr.get(cx) }
            write |cx, value: $kind| Attribute::new(cx, value);
        )*}
    };
}

whole! {
    IntegerAttr = "an integer", Full, starts INTEGER;
    FloatAttr = "a float", Full, starts Tokens::NUMBER;
    SymbolRefAttr = "a symbol reference", Closed, starts Tokens::SYMBOL;
    DictionaryAttr = "a dictionary", Closed, starts Tokens::of(&["{"]);
    DenseArrayAttr = "a dense array", Closed, starts Tokens::of(&["array"]);
    DenseElementsAttr = "dense elements", Full, starts Tokens::of(&["dense"]);
    DistinctAttr = "a distinct attribute", Closed, starts Tokens::of(&["distinct"]).or(Tokens::HASH);
    StridedLayoutAttr = "a strided layout", Closed, starts Tokens::of(&["strided"]);
}

const fn syntax_of<T: TypeConstraint>() -> AttrSyntax {
    match T::FIXED {
        Some(ty) => AttrSyntax::OfType(ty),
        None => AttrSyntax::Full,
    }
}

fn fixed_type<T: TypeConstraint>(cx: &Context, otherwise: Type) -> Type {
    T::FIXED.map_or(otherwise, |make| make(cx))
}

/// An integer whose type passes `T`, as an `i64`. Where `T` fixes no type, a setter writes an `i64`.
#[derive(Debug)]
pub struct IntAttr<T>(PhantomData<fn() -> T>);

impl<T: TypeConstraint> AttrConstraint for IntAttr<T> {
    type Value<'a> = i64;
    type Owned = i64;
    const __STARTS: Tokens = INTEGER;
    const SYNTAX: AttrSyntax = syntax_of::<T>();

    #[inline]
    fn read(cx: &Context, attr: Attribute) -> Option<i64> {
        let IntegerAttr { ty, value } = attr.get::<IntegerAttr>(cx).filter(|attr| T::accepts(cx, attr.ty))?;
        let unsigned = ty.signedness(cx) == Some(Signedness::Unsigned);
        // All 64 bits of a `ui64` fit, though its upper half reads as negative.
        if unsigned { value.to_u64().map(u64::cast_signed) } else { value.to_i64() }
    }

    fn write(cx: &Context, value: i64) -> Result<Attribute> {
        let ty = fixed_type::<T>(cx, Type::I64);
        let bits = Int::new(ty.int_width(cx).unwrap_or(64), value);
        let fits_signed = ty.signedness(cx) != Some(Signedness::Unsigned) && bits.to_i64() == Some(value);
        let fits_unsigned =
            ty.signedness(cx) != Some(Signedness::Signed) && bits.to_u64() == Some(value.cast_unsigned());
        ensure!(fits_signed || fits_unsigned, "can't hold {value} in {ty}");
        Attribute::new(cx, IntegerAttr { ty, value: bits })
    }

    fn describe() -> String {
        format!("an integer whose type is {}", T::describe())
    }

    fn __outline(cx: &Context) -> Outline {
        IntegerAttr::__outline(cx).narrowed()
    }
}

/// An `i8`.
pub type I8Attr = IntAttr<I8>;
/// An `i16`.
pub type I16Attr = IntAttr<I16>;
/// An `i32`.
pub type I32Attr = IntAttr<I32>;
/// An `i64`.
pub type I64Attr = IntAttr<I64>;
/// An `index`.
pub type IndexAttr = IntAttr<Index>;

/// A float whose type passes `T`, as an `f64`. A setter rounds to the type, which is `f64` if `T` fixes none.
#[derive(Debug)]
pub struct FloatAttrOf<T>(PhantomData<fn() -> T>);

impl<T: TypeConstraint> AttrConstraint for FloatAttrOf<T> {
    type Value<'a> = f64;
    type Owned = f64;
    const __STARTS: Tokens = Tokens::NUMBER;
    const SYNTAX: AttrSyntax = syntax_of::<T>();

    fn read(cx: &Context, attr: Attribute) -> Option<f64> {
        attr.get::<FloatAttr>(cx).filter(|attr| T::accepts(cx, attr.ty)).map(|attr| attr.value.to_f64())
    }

    fn write(cx: &Context, value: f64) -> Result<Attribute> {
        let ty = fixed_type::<T>(cx, Type::F64);
        let format = ty.float_format(cx).ok_or_else(|| error!("can't hold a float in {ty}"))?;
        Attribute::new(cx, FloatAttr { ty, value: Float::new(format, value) })
    }

    fn describe() -> String {
        format!("a float whose type is {}", T::describe())
    }

    fn __outline(cx: &Context) -> Outline {
        FloatAttr::__outline(cx).narrowed()
    }
}

/// An `f32`.
pub type F32Attr = FloatAttrOf<F32>;
/// An `f64`.
pub type F64Attr = FloatAttrOf<F64>;

/// A type that passes `T`, as an attribute.
#[derive(Debug)]
pub struct TypeAttrOf<T: ?Sized = AnyType>(PhantomData<fn() -> T>);

impl<T: TypeConstraint + ?Sized> AttrConstraint for TypeAttrOf<T> {
    type Value<'a> = Type;
    type Owned = Type;
    const __STARTS: Tokens = Tokens::TYPE;
    const SYNTAX: AttrSyntax = AttrSyntax::Closed;

    fn read(cx: &Context, attr: Attribute) -> Option<Type> {
        attr.as_type(cx).filter(|&ty| T::accepts(cx, ty))
    }

    fn write(cx: &Context, ty: Type) -> Result<Attribute> {
        Ok(Attribute::of_type(cx, ty))
    }

    fn describe() -> String {
        T::describe()
    }

    fn __outline(cx: &Context) -> Outline {
        TypeAttr::__outline(cx).narrowed()
    }
}

/// An attribute whose own type passes `T`.
#[derive(Debug)]
pub struct WithType<T: ?Sized>(PhantomData<fn() -> T>);

impl<T: TypeConstraint + ?Sized> AttrConstraint for WithType<T> {
    type Value<'a> = Attribute;
    type Owned = Attribute;
    const __STARTS: Tokens = Tokens::TYPED_ATTRIBUTE;

    fn read(cx: &Context, attr: Attribute) -> Option<Attribute> {
        T::accepts(cx, attr.ty(cx)?).then_some(attr)
    }

    fn write(_: &Context, attr: Attribute) -> Result<Attribute> {
        Ok(attr)
    }

    fn describe() -> String {
        format!("of a type that is {}", T::describe())
    }
}

/// An array whose every element passes `C`.
#[derive(Debug)]
pub struct ArrayOf<C: ?Sized>(PhantomData<fn() -> C>);

impl<C: AttrConstraint + ?Sized> AttrConstraint for ArrayOf<C> {
    type Value<'a> = Vec<C::Value<'a>>;
    type Owned = Vec<C::Owned>;
    const __STARTS: Tokens = Tokens::of(&["["]);
    const SYNTAX: AttrSyntax = AttrSyntax::Closed;

    fn read(cx: &Context, attr: Attribute) -> Option<Self::Value<'_>> {
        attr.as_array(cx)?.iter().map(|&element| C::read(cx, element)).collect()
    }

    fn write(cx: &Context, values: Self::Owned) -> Result<Attribute> {
        let elements: Result<Vec<_>> = values.into_iter().map(|value| C::write(cx, value)).collect();
        Ok(Attribute::array(cx, elements?))
    }

    fn describe() -> String {
        container_of("an array", &C::describe())
    }

    fn __outline(cx: &Context) -> Outline {
        ArrayAttr::__outline(cx).narrowed()
    }

    fn accepts(cx: &Context, attr: Attribute) -> bool {
        attr.as_array(cx).is_some_and(|elements| elements.iter().all(|&element| C::accepts(cx, element)))
    }
}

macro_rules! dense_arrays {
    ($($name:ident = $keyword:literal, $element:ident, $rust:ty, $make:expr, $convert:expr;)*) => {$(
        #[doc = concat!("`array<", $keyword, ": …>`. A format spells it `[…]`.")]
        #[derive(Debug)]
        pub struct $name;

        impl AttrConstraint for $name {
            type Value<'a> = Vec<$rust>;
            type Owned = Vec<$rust>;
            const SYNTAX: AttrSyntax = AttrSyntax::List(|_| Type::$element);

            fn read(cx: &Context, attr: Attribute) -> Option<Vec<$rust>> {
                let array = attr.get::<DenseArrayAttr>(cx).filter(|array| array.element == Type::$element)?;
                Some(array.integers().map($convert).collect())
            }

            fn write(cx: &Context, values: Vec<$rust>) -> Result<Attribute> {
                let make: fn(&Context, Vec<$rust>) -> Result<Attribute> = $make;
                make(cx, values)
            }

            fn describe() -> String {
                concat!("a dense array of ", $keyword).into()
            }

            fn accepts(cx: &Context, attr: Attribute) -> bool {
                attr.get::<DenseArrayAttr>(cx).is_some_and(|array| array.element == Type::$element)
            }
        }
    )*};
}

dense_arrays! {
    DenseBoolArray = "i1", I1, bool, |cx, values| Ok(Attribute::bool_array(cx, values)), |value| value != 0;
    DenseI8Array = "i8", I8, i8, |cx, values| narrow_array(cx, 8, values), |value| value as i8;
    DenseI16Array = "i16", I16, i16, |cx, values| narrow_array(cx, 16, values), |value| value as i16;
    DenseI32Array = "i32", I32, i32, |cx, values| Ok(Attribute::i32_array(cx, values)), |value| value as i32;
    DenseI64Array = "i64", I64, i64, |cx, values| Ok(Attribute::i64_array(cx, values)), std::convert::identity;
}

fn narrow_array(cx: &Context, width: u32, values: Vec<impl Into<i64>>) -> Result<Attribute> {
    let values = values.into_iter().map(|value| Int::new(width, value.into()));
    Attribute::dense_array(cx, Type::integer(cx, width), values)
}

macro_rules! dense_float_arrays {
    ($($name:ident = $keyword:literal, $element:ident;)*) => {$(
        #[doc = concat!("`array<", $keyword, ": …>`, as `f64`s. A format spells it `[…]`.")]
        #[derive(Debug)]
        pub struct $name;

        impl AttrConstraint for $name {
            type Value<'a> = Vec<f64>;
            type Owned = Vec<f64>;
            const SYNTAX: AttrSyntax = AttrSyntax::List(|_| Type::$element);

            fn read(cx: &Context, attr: Attribute) -> Option<Vec<f64>> {
                let array = attr.get::<DenseArrayAttr>(cx).filter(|array| array.element == Type::$element)?;
                let as_f64 = |scalar| if let Scalar::Float(value) = scalar { Some(value.to_f64()) } else { None };
                array.scalars(cx).map(as_f64).collect()
            }

            fn write(cx: &Context, values: Vec<f64>) -> Result<Attribute> {
                let values = values.into_iter().map(|value| Float::new(FloatFormat::$element, value));
                Attribute::dense_array(cx, Type::$element, values)
            }

            fn describe() -> String {
                concat!("a dense array of ", $keyword).into()
            }
        }
    )*};
}

dense_float_arrays! {
    DenseF32Array = "f32", F32;
    DenseF64Array = "f64", F64;
}
