//! What the expansions of `#[type_def]`, `#[attr_def]`, `#[param_def]` and `#[enum_def]` call.

use std::borrow::Cow;
use std::fmt;

use super::hooks::{Function, hook};
use crate::ir::{Attribute, Context, DataDef, EnumDef, IntegerAttr, Result, Type, TypeKind};
use crate::text::EnumKind;

/// The one type of a definition that has no parameters.
pub fn only_type<T: TypeKind>(cx: &Context, data: T) -> Type {
    Type::intern(cx, data)
}

pub fn describe_data(sigil: char, def: &DataDef) -> String {
    format!("{sigil}{}.{}", (def.dialect)().name, def.name)
}

hook!(DataVerifier: Function -> Result,
    "this verifier has the wrong signature", "expected `fn(&self, &Context) -> Result`");
hook!(DataUsesVerifier: Function -> Result,
    "this verifier has the wrong signature", "expected `fn(&self, Op, &Ir, &mut Analyses) -> Result`");
hook!(Normalizer: Function -> (),
    "this normalising function has the wrong signature", "expected `fn(&mut self, &Context)`");
hook!(Aliasing: Function -> Option<Cow<'static, str>>,
    from Option<T>, [T], [T: Into<Cow<'static, str>>], |name| name.map(Into::into),
    "this alias function has the wrong signature",
    "expected `fn(&self, &Context) -> Option<impl Into<Cow<'static, str>>>`");
hook!(DataPrint: Function -> (),
    "this printer has the wrong signature", "expected `fn(&self, &mut Printer)`");

/// Declares the trait of a hand-written parser of `T`.
macro_rules! parser {
    ($name:ident, $label:tt) => {
        #[diagnostic::on_unimplemented(message = "this parser has the wrong signature", label = $label)]
        pub trait $name<T, Args, How> {
            fn call(args: Args, function: Self) -> Result<T>;
        }

        #[diagnostic::do_not_recommend]
        impl<F: Function<Args, Result<T>, How>, T, Args, How> $name<T, Args, How> for F {
            fn call(args: Args, function: Self) -> Result<T> {
                function.apply(args)
            }
        }
    };
}
parser!(DataParse, "expected `fn(&mut Parser) -> Result<Self>`");
parser!(
    TypedDataParse,
    "expected `fn(&mut Parser, Option<Type>) -> Result<Self>`, as there is a `self_type`"
);

pub fn read_enum<E: EnumKind>(cx: &Context, attr: Attribute, ty: Type) -> Option<E> {
    E::from_u64(attr.get::<IntegerAttr>(cx).filter(|attr| attr.ty == ty)?.value.to_u64()?)
}

pub fn write_enum(cx: &Context, value: impl EnumKind, ty: Type) -> Attribute {
    Attribute::int(cx, ty, value.to_u64().cast_signed())
}

pub fn describe_enum(def: &EnumDef, width: u32) -> String {
    let cases: Vec<_> = def.cases.iter().map(|case| format!("{} ({})", case.value, case.keyword)).collect();
    let what = if def.separator.is_some() { "made of the flags" } else { "among" };
    format!("an i{width} {what} {}", cases.join(", "))
}

pub fn display_enum<E: EnumKind>(value: E, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let keywords: Vec<_> = E::cases().keywords(value.to_u64()).collect();
    f.pad(&keywords.join(E::cases().separator.unwrap_or_default()))
}

/// Gives a struct of bits the operations of a set.
#[doc(hidden)]
#[macro_export]
macro_rules! __flag_operations {
    ($name:ident) => {
        #[allow(dead_code)]
        impl $name {
            /// Whether no flag is set.
            #[must_use]
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether every flag of `other` is set.
            #[must_use]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether some flag of `other` is set.
            #[must_use]
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }
        }
        $crate::__flag_operations!($name, BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
        $crate::__flag_operations!($name, BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
        $crate::__flag_operations!($name, Sub sub, SubAssign sub_assign, |a, b| a & !b);
    };
    ($name:ident, $operator:ident $method:ident, $assign:ident $assign_method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl ::core::ops::$operator for $name {
            type Output = Self;

            fn $method(self, Self($b): Self) -> Self {
                let Self($a) = self;
                Self($bits)
            }
        }

        impl ::core::ops::$assign for $name {
            fn $assign_method(&mut self, other: Self) {
                *self = ::core::ops::$operator::$method(*self, other);
            }
        }
    };
}
