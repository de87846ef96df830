//! Properties: fields of an op whose values are plain Rust values.
//!
//! A property is stored as the attribute that the generic syntax shows for it, so it is copied, compared and walked like
//! any other. A format spells it by the syntax of its Rust type.

use std::marker::PhantomData;

use super::{EnumKind, ParamSyntax, Parser, Printer};
use crate::ir::{
    AttrConstraint, AttrSyntax, Attribute, Context, DictionaryAttr, Edges, Int, IntegerAttr, Name, NamedAttr,
    Param, Result, Text, Tokens, Type,
};

/// Declares a property of an op, whose accessor gives a `T`. Also in `Option`.
///
/// ```
/// use odessa::prelude::*;
/// use odessa::props::Prop;
/// # #[dialect(name = "cache")]
/// # pub struct Cache;
///
/// #[param_def(property, format = "$ways `by` $lines")]
/// pub struct Geometry {
///     pub ways: u8,
///     pub lines: u32,
/// }
///
/// /// `cache.declare "L1" 8 by 64`
/// #[op(dialect = Cache, name = "declare", format = "$label $geometry attr-dict")]
/// pub struct DeclareOp {
///     label: Prop<String>,
///     geometry: Prop<Geometry>,
/// }
/// # fn main() {}
/// ```
#[derive(Debug)]
pub struct Prop<T>(PhantomData<fn() -> T>);

/// A Rust type that a [`Prop`] can hold. `#[enum_def]` and `#[param_def(property)]` implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be a property of an op",
    label = "there is no attribute that stands for this type",
    note = "use an integer, `bool`, a string, `Type`, an `#[enum_def]` or a `#[param_def(property)]`, or an `Option` or \
            `Vec` of one; or implement `odessa::props::Property`"
)]
pub trait Property: ParamSyntax {
    /// The attribute that stands for the value.
    fn to_attribute(&self, cx: &Context) -> Result<Attribute>;

    /// The value that `attr` stands for, if any. It must be one for which `to_attribute` gives `attr` again.
    fn from_attribute(cx: &Context, attr: Attribute) -> Option<Self>;

    /// Which attributes stand for a value, to follow "must be".
    fn describe() -> String;

    #[doc(hidden)]
    const __SHAPE: Shape = Shape::Attribute;
}

/// What kind of value a property is to MLIR, whose bytecode stores it as that and not as its attribute.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Attribute,
    Integer { width: u32, is_signed: bool },
    Bool,
    String,
    Option(&'static Shape),
    List(&'static Shape),
}

const UNSIGNED_64: Shape = Shape::Integer { width: 64, is_signed: false };

/// A property that is set or not. In a format it stands in an optional group, as a flag does.
///
/// Unlike an `Attr<UnitAttr>`, it is always in the generic form: as `unit`, or as `false`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flag(pub bool);

impl From<bool> for Flag {
    fn from(is_set: bool) -> Flag {
        Flag(is_set)
    }
}

impl Param for Flag {}

#[diagnostic::do_not_recommend]
impl ParamSyntax for Flag {
    const __EDGES: Edges = Edges::starting(Tokens::of(&["unit", "unit_absent"]));

    fn parse(p: &mut Parser<'_>) -> Result<Flag> {
        Flag::parse_optional(p)?.ok_or_else(|| p.expected("'unit' or 'unit_absent'"))
    }

    fn parse_optional(p: &mut Parser<'_>) -> Result<Option<Flag>> {
        Ok(if p.eat("unit") { Some(Flag(true)) } else { p.eat("unit_absent").then_some(Flag(false)) })
    }

    fn print(&self, p: &mut Printer<'_>) {
        p.write(if self.0 { "unit" } else { "unit_absent" });
    }
}

/// The hook of a property's field.
pub(crate) struct PropSyntax {
    pub parse: fn(&mut Parser<'_>) -> Result<Attribute>,
    pub parse_optional: fn(&mut Parser<'_>) -> Result<Option<Attribute>>,
    pub print: fn(Attribute, &mut Printer<'_>),
    pub edges: Edges,
    pub shape: Shape,
}

impl PropSyntax {
    pub(crate) fn of(syntax: AttrSyntax) -> Option<&'static PropSyntax> {
        if let AttrSyntax::Own(hook) = syntax { hook().downcast_ref() } else { None }
    }
}

impl<T: Property> AttrConstraint for Prop<T> {
    type Value<'a> = T;
    type Owned = T;
    const __STARTS: Tokens = T::__ENCLOSED_EDGES.starts;
    const SYNTAX: AttrSyntax = AttrSyntax::Own(|| {
        &const {
            PropSyntax {
                parse: |p| T::parse_enclosed(p)?.to_attribute(p.context()),
                parse_optional: |p| {
                    T::parse_optional_enclosed(p)?.map(|value| value.to_attribute(p.context())).transpose()
                },
                print: |attr, p| {
                    T::from_attribute(p.context(), attr).iter().for_each(|value| value.print_enclosed(p))
                },
                edges: T::__ENCLOSED_EDGES,
                shape: T::__SHAPE,
            }
        }
    });

    fn read(cx: &Context, attr: Attribute) -> Option<T> {
        T::from_attribute(cx, attr)
    }

    fn write(cx: &Context, value: T) -> Result<Attribute> {
        value.to_attribute(cx)
    }

    fn describe() -> String {
        T::describe()
    }
}

/// Implements `Property` from a description, a shape and the two conversions.
macro_rules! properties {
    ($($ty:ty = $description:expr, $shape:expr; |$cx:ident| write |$value:ident| $write:expr, read |$attr:ident| $read:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Property for $ty {
            const __SHAPE: Shape = $shape;

            fn to_attribute(&self, $cx: &Context) -> Result<Attribute> {
                let $value = self;
                $write
            }

            fn from_attribute($cx: &Context, $attr: Attribute) -> Option<Self> {
                $read
            }

            fn describe() -> String {
                $description.into()
            }
        }
    )*};
}

/// As in MLIR, an integer is stored as the signless one of its width.
macro_rules! integers {
    ($($ty:ty),*) => {
        properties! {$(
            $ty = format!("an i{}", <$ty>::BITS), Shape::Integer { width: <$ty>::BITS, is_signed: <$ty>::MIN != 0 }; |cx|
                write |value| {
                    let ty = Type::integer(cx, <$ty>::BITS);
                    Attribute::new(cx, IntegerAttr { ty, value: Int::new(<$ty>::BITS, *value as i64) })
                },
                read |attr| integer(cx, attr, <$ty>::BITS).map(|bits| bits as $ty);
        )*}
    };
}
integers!(u8, u16, u32, u64, i8, i16, i32, i64);

fn integer(cx: &Context, attr: Attribute, width: u32) -> Option<u64> {
    attr.get::<IntegerAttr>(cx).filter(|attr| attr.ty == Type::integer(cx, width))?.value.to_u64()
}

fn plain_text(cx: &Context, attr: Attribute) -> Option<&Text> {
    attr.as_text(cx).filter(|_| attr.ty(cx) == Some(Type::NONE))
}

properties! {
    usize = "an i64 that is a size", UNSIGNED_64; |cx|
        write |value| (*value as u64).to_attribute(cx),
        read |attr| integer(cx, attr, 64)?.try_into().ok();
    bool = "a boolean", Shape::Bool; |_cx|
        write |value| Ok(Attribute::bool(*value)),
        read |attr| attr.as_bool();
    Flag = "`unit` or a boolean", Shape::Attribute; |_cx|
        write |flag| Ok(if flag.0 { Attribute::UNIT } else { Attribute::bool(false) }),
        read |attr| if attr == Attribute::UNIT { Some(Flag(true)) } else { attr.as_bool().map(Flag) };
    Text = "a string", Shape::String; |cx|
        write |text| Ok(Attribute::string(cx, text.clone())),
        read |attr| plain_text(cx, attr).cloned();
    String = "a string in UTF-8", Shape::String; |cx|
        write |text| Ok(Attribute::string(cx, text.as_str())),
        read |attr| String::from_utf8(plain_text(cx, attr)?.as_bytes().to_vec()).ok();
    Type = "a type", Shape::Attribute; |cx|
        write |ty| Ok(Attribute::of_type(cx, *ty)),
        read |attr| attr.as_type(cx);
    Attribute = "any attribute", Shape::Attribute; |_cx|
        write |attr| Ok(*attr),
        read |attr| Some(attr);
}

#[diagnostic::do_not_recommend]
impl<E: EnumKind> Property for E {
    const __SHAPE: Shape = UNSIGNED_64;

    fn to_attribute(&self, cx: &Context) -> Result<Attribute> {
        self.to_u64().to_attribute(cx)
    }

    fn from_attribute(cx: &Context, attr: Attribute) -> Option<E> {
        E::from_u64(integer(cx, attr, 64)?)
    }

    fn describe() -> String {
        format!("an i64 that is a value of {}", E::cases().name)
    }
}

/// An array of none or one, as in MLIR.
#[diagnostic::do_not_recommend]
impl<T: Property> Property for Option<T> {
    const __SHAPE: Shape = Shape::Option(&T::__SHAPE);

    fn to_attribute(&self, cx: &Context) -> Result<Attribute> {
        let item = self.as_ref().map(|value| value.to_attribute(cx)).transpose()?;
        Ok(Attribute::array(cx, item))
    }

    fn from_attribute(cx: &Context, attr: Attribute) -> Option<Self> {
        match *attr.as_array(cx)? {
            [] => Some(None),
            [only] => T::from_attribute(cx, only).map(Some),
            _ => None,
        }
    }

    fn describe() -> String {
        format!("an array that is empty or holds {}", T::describe())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Property> Property for Vec<T> {
    const __SHAPE: Shape = Shape::List(&T::__SHAPE);

    fn to_attribute(&self, cx: &Context) -> Result<Attribute> {
        let items = self.iter().map(|item| item.to_attribute(cx)).collect::<Result<Vec<_>>>()?;
        Ok(Attribute::array(cx, items))
    }

    fn from_attribute(cx: &Context, attr: Attribute) -> Option<Self> {
        attr.as_array(cx)?.iter().map(|&item| T::from_attribute(cx, item)).collect()
    }

    fn describe() -> String {
        format!("an array of which each item is {}", T::describe())
    }
}

#[doc(hidden)]
pub fn property_dictionary(cx: &Context, entries: &[(&str, Attribute)]) -> Result<Attribute> {
    Attribute::dictionary(
        cx,
        entries.iter().map(|&(key, value)| NamedAttr { name: Name::new(cx, key), value }),
    )
}

/// The entry `key` of `attr`, if that is a dictionary of `count` entries.
#[doc(hidden)]
pub fn dictionary_entry(cx: &Context, attr: Attribute, key: &str, count: usize) -> Option<Attribute> {
    let entries = &attr.get::<DictionaryAttr>(cx).filter(|it| it.entries.len() == count)?.entries;
    entries.iter().find(|entry| entry.name.text(cx).as_str() == key).map(|entry| entry.value)
}
