//! How the builtin types and attributes are declared, and those that every context starts with.

use crate::ir::handle::Owner;
use crate::ir::{
    Attribute, Context, FloatFormat, FloatType, IndexType, Int, IntegerAttr, IntegerType, NoneType,
    Signedness, Type, UnitAttr,
};

/// Declares a builtin type or attribute: a struct, then the methods of its `TypeKind` or `AttrKind`.
/// Their syntax belongs to the `text` floor, which is why `#[type_def]` can't declare them.
macro_rules! builtin {
    ($(#[doc = $doc:literal])* pub struct $name:ident: $kind:ident($mnemonic:literal);) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name;

        impl $crate::ir::Param for $name {}
        builtin!(@kind $name $kind $mnemonic [$($doc)*] []);
    };
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident: $kind:ident($mnemonic:literal) {
            $($(#[doc = $field_doc:literal])* $vis:vis $field:ident: $ty:ty,)*
        }
        $($methods:tt)*
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[doc = $field_doc])* $vis $field: $ty,)*
        }

        impl $crate::ir::Param for $name {
            fn each_nested(&self, visit: &mut dyn FnMut($crate::ir::Nested)) {
                $($crate::ir::Param::each_nested(&self.$field, visit);)*
            }

            fn map_nested(&mut self, map: &mut dyn FnMut($crate::ir::Nested) -> $crate::ir::Nested) {
                $($crate::ir::Param::map_nested(&mut self.$field, map);)*
            }
        }
        builtin!(@kind $name $kind $mnemonic [$($doc)*] [$($crate::ir::ParamDef {
            __non_exhaustive: (),
            name: stringify!($field),
            doc: concat!($($field_doc, "\n"),*).trim_ascii(),
            rust_type: stringify!($ty),
        }),*] $($methods)*);
    };
    (@kind $name:ident $kind:ident $mnemonic:literal [$($doc:literal)*] [$($param:expr),*] $($methods:tt)*) => {
        const _: () = {
            static DEF: $crate::ir::DataDef = {
                let mut def = $crate::ir::DataDef::named(<$crate::ir::Builtin as $crate::ir::Dialect>::def, $mnemonic);
                def.doc = concat!($($doc, "\n"),*).trim_ascii();
                def.place = $crate::ir::Place { file: file!(), line: line!() };
                def.params = const { &[$($param),*] };
                def
            };
            inventory::submit!(builtin!(@registration $kind DEF));

            impl $kind for $name {
                #[inline]
                fn def() -> &'static $crate::ir::DataDef {
                    &DEF
                }

                $($methods)*
            }
        };
    };
    (@registration TypeKind $def:ident) => { $crate::ir::Registration::Type(&$def) };
    (@registration AttrKind $def:ident) => { $crate::ir::Registration::Attribute(&$def) };
}
pub(in crate::ir) use builtin;

macro_rules! constants {
    ($handle:ident { $($name:ident $text:literal = $data:expr,)* }) => {
        const _: () = {
            #[allow(clippy::upper_case_acronyms)]
            enum Index { $($name,)* Count }

            /// Constants, which are valid in every context.
            impl $handle {
                $(
                    #[doc = concat!("`", $text, "`")]
                    pub const $name: $handle = $handle::at(Index::$name as usize, Owner::ANY);
                )*

                /// How the constants are written, by index.
                pub(crate) const CONSTANT_TEXTS: [&str; Index::Count as usize] = [$($text),*];

                fn intern_constants(cx: &Context) {
                    $($handle::intern(cx, $data);)*
                }
            }
        };
    };
}

const fn signless(width: u32) -> IntegerType {
    IntegerType { width, signedness: Signedness::Signless }
}

constants!(Type {
    I1 "i1" = signless(1),
    I8 "i8" = signless(8),
    I16 "i16" = signless(16),
    I32 "i32" = signless(32),
    I64 "i64" = signless(64),
    INDEX "index" = IndexType,
    F16 "f16" = FloatType { format: FloatFormat::F16 },
    BF16 "bf16" = FloatType { format: FloatFormat::BF16 },
    F32 "f32" = FloatType { format: FloatFormat::F32 },
    F64 "f64" = FloatType { format: FloatFormat::F64 },
    NONE "none" = NoneType,
});

constants!(Attribute {
    UNIT "unit" = UnitAttr,
    TRUE "true" = IntegerAttr { ty: Type::I1, value: Int::from_bool(true) },
    FALSE "false" = IntegerAttr { ty: Type::I1, value: Int::from_bool(false) },
});

impl Context {
    pub(in crate::ir) fn intern_constants(&self) {
        Type::intern_constants(self);
        Attribute::intern_constants(self);
    }
}
