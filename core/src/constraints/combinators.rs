//! Constraints made of others, for types and attributes alike.

use std::marker::PhantomData;

use crate::ir::{
    AttrConstraint, AttrSyntax, Attribute, Context, DataDef, Outline, Result, Tokens, Trait, Type,
    TypeConstraint,
};

/// What passes at least one constraint of a tuple.
#[derive(Debug)]
pub struct AnyOf<T>(PhantomData<fn() -> T>);

/// What passes every constraint of a tuple. The first gives an attribute its Rust value and its syntax.
#[derive(Debug)]
pub struct AllOf<T>(PhantomData<fn() -> T>);

/// What does not pass `C`.
#[derive(Debug)]
pub struct Not<C: ?Sized>(PhantomData<fn() -> C>);

macro_rules! tuples {
    ($first:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: TypeConstraint, $($rest: TypeConstraint),+> TypeConstraint for AnyOf<($first, $($rest),+)> {
            #[inline]
            fn accepts(cx: &Context, ty: Type) -> bool {
                $first::accepts(cx, ty) $(|| $rest::accepts(cx, ty))+
            }

            fn describe() -> String {
                [$first::describe(), $($rest::describe()),+].join(" or ")
            }

            fn __outline(cx: &Context) -> Outline {
                Outline::Either(vec![$first::__outline(cx), $($rest::__outline(cx)),+])
            }
        }

        impl<$first: TypeConstraint, $($rest: TypeConstraint),+> TypeConstraint for AllOf<($first, $($rest),+)> {
            const FIXED: Option<fn(&Context) -> Type> = $first::FIXED;
            const __IS_LOOSE: bool = $first::__IS_LOOSE;
            const __CONTINUES: Tokens = $first::__CONTINUES;
            const __STARTS: Tokens = $first::__STARTS;

            #[inline]
            fn accepts(cx: &Context, ty: Type) -> bool {
                $first::accepts(cx, ty) $(&& $rest::accepts(cx, ty))+
            }

            fn describe() -> String {
                [$first::describe(), $($rest::describe()),+].join(" and ")
            }

            fn __outline(cx: &Context) -> Outline {
                $first::__outline(cx).narrowed()
            }

            fn kind() -> Option<&'static DataDef> {
                $first::kind()
            }
        }

        impl<$first: AttrConstraint, $($rest: AttrConstraint),+> AttrConstraint for AnyOf<($first, $($rest),+)> {
            type Value<'a> = Attribute;
            type Owned = Attribute;
            const __STARTS: Tokens = $first::__DEF.starts(true) $(.or($rest::__DEF.starts(true)))+;

            fn read(cx: &Context, attr: Attribute) -> Option<Attribute> {
                ($first::accepts(cx, attr) $(|| $rest::accepts(cx, attr))+).then_some(attr)
            }

            fn write(_: &Context, attr: Attribute) -> Result<Attribute> {
                Ok(attr)
            }

            fn describe() -> String {
                [$first::describe(), $($rest::describe()),+].join(" or ")
            }

            fn __outline(cx: &Context) -> Outline {
                Outline::Either(vec![$first::__outline(cx), $($rest::__outline(cx)),+])
            }
        }

        impl<$first: AttrConstraint, $($rest: AttrConstraint),+> AttrConstraint for AllOf<($first, $($rest),+)> {
            type Value<'a> = $first::Value<'a>;
            type Owned = $first::Owned;
            const SYNTAX: AttrSyntax = $first::SYNTAX;
            const __CONTINUES: Tokens = $first::__CONTINUES;
            const __STARTS: Tokens = $first::__STARTS;

            fn read(cx: &Context, attr: Attribute) -> Option<Self::Value<'_>> {
                $first::read(cx, attr).filter(|_| $($rest::accepts(cx, attr))&&+)
            }

            fn write(cx: &Context, value: Self::Owned) -> Result<Attribute> {
                $first::write(cx, value)
            }

            fn describe() -> String {
                [$first::describe(), $($rest::describe()),+].join(" and ")
            }

            fn __outline(cx: &Context) -> Outline {
                $first::__outline(cx).narrowed()
            }

            fn accepts(cx: &Context, attr: Attribute) -> bool {
                $first::accepts(cx, attr) $(&& $rest::accepts(cx, attr))+
            }
        }

        tuples!($($rest)+);
    };
}
tuples!(A B C D E F G H);

impl<C: TypeConstraint + ?Sized> TypeConstraint for Not<C> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        !C::accepts(cx, ty)
    }

    fn describe() -> String {
        format!("not {}", C::describe())
    }
}

impl<C: AttrConstraint + ?Sized> AttrConstraint for Not<C> {
    type Value<'a> = Attribute;
    type Owned = Attribute;

    fn read(cx: &Context, attr: Attribute) -> Option<Attribute> {
        (!C::accepts(cx, attr)).then_some(attr)
    }

    fn write(_: &Context, attr: Attribute) -> Result<Attribute> {
        Ok(attr)
    }

    fn describe() -> String {
        format!("not {}", C::describe())
    }
}

/// A type or an attribute that has the trait or the interface `T`.
///
/// An interface is a constraint by itself, as in `Operand<dyn Stored>`. A tuple can't hold that, and takes
/// `Has<dyn Stored>`.
#[derive(Debug)]
pub struct Has<T: ?Sized>(PhantomData<fn(&T)>);

impl<T: Trait + ?Sized> TypeConstraint for Has<T> {
    fn accepts(cx: &Context, ty: Type) -> bool {
        ty.has::<T>(cx)
    }

    fn describe() -> String {
        format!("a type that has {}", T::def().name)
    }
}

impl<T: Trait + ?Sized> AttrConstraint for Has<T> {
    type Value<'a> = Attribute;
    type Owned = Attribute;

    fn read(cx: &Context, attr: Attribute) -> Option<Attribute> {
        attr.has::<T>(cx).then_some(attr)
    }

    fn write(_: &Context, attr: Attribute) -> Result<Attribute> {
        Ok(attr)
    }

    fn describe() -> String {
        format!("an attribute that has {}", T::def().name)
    }
}
