//! The attributes of one value: a number, a string, a type, a symbol, or the text of an unknown dialect.

use crate::ir::uniquer::builtin;
use crate::ir::{AttrKind, Attribute, Context, Float, Int, Name, OpaqueType, Result, Signedness, Text, Type};
use crate::{bail, ensure};

builtin! {
    /// `unit`: says something by being there.
    pub struct UnitAttr: AttrKind("unit");
}

builtin! {
    /// `42 : i32`, and `true` and `false` for `i1`.
    pub struct IntegerAttr: AttrKind("integer") {
        /// An integer type or `index`.
        pub ty: Type,
        /// The bits, as many as the type has.
        pub value: Int,
    }

    fn verify(&self, cx: &Context) -> Result {
        let ty = self.ty;
        let found = self.value.width();
        let Some(width) = ty.int_width(cx) else { bail!("an integer needs an integer type or `index`, found {ty}") };
        ensure!(width == found, "a value of {ty} has {width} bits, found {found}");
        Ok(())
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}

builtin! {
    /// `1.5 : f32`
    pub struct FloatAttr: AttrKind("float") {
        /// A float type.
        pub ty: Type,
        /// The value, in the type's format.
        pub value: Float,
    }

    fn verify(&self, cx: &Context) -> Result {
        let ty = self.ty;
        let format = self.value.format();
        ensure!(ty.float_format(cx) == Some(format), "expected the type '{}', found {ty}", format.name());
        Ok(())
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}

builtin! {
    /// `"text"`: any bytes.
    pub struct StringAttr: AttrKind("string") {
        /// The bytes.
        pub value: Text,
        /// Nearly always [`Type::NONE`], which is not printed.
        pub ty: Type,
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}

builtin! {
    /// A type, as an attribute.
    pub struct TypeAttr: AttrKind("type") {
        /// The type.
        pub value: Type,
    }
}

builtin! {
    /// `@name`, or `@outer::@inner` through nested symbol tables.
    pub struct SymbolRefAttr: AttrKind("symbol_ref") {
        /// The first name.
        pub root: Name,
        /// The names after it.
        pub nested: Vec<Name>,
    }
}

impl SymbolRefAttr {
    /// The last name.
    pub fn leaf(&self) -> Name {
        self.nested.last().copied().unwrap_or(self.root)
    }
}

builtin! {
    /// An attribute of a dialect that the context doesn't know, kept as text.
    pub struct OpaqueAttr: AttrKind("opaque") {
        /// The dialect's name.
        pub dialect: Text,
        /// What follows it: `linkage<weak>` in `#llvm.linkage<weak>`.
        pub body: Text,
        /// The type after it, or [`Type::NONE`].
        pub ty: Type,
    }

    fn verify(&self, _cx: &Context) -> Result {
        OpaqueType::verify_dialect(&self.dialect)
    }

    fn ty(&self) -> Option<Type> {
        Some(self.ty)
    }
}

/// Numbers, strings, types and symbols.
impl Attribute {
    /// `true` or `false`.
    pub const fn bool(value: bool) -> Attribute {
        if value { Attribute::TRUE } else { Attribute::FALSE }
    }

    /// An integer, wrapped to the width of `ty`.
    ///
    /// # Panics
    /// If `ty` is neither an integer type nor `index`; `Attribute::new` returns that as an error.
    #[track_caller]
    pub fn int(cx: &Context, ty: Type, value: i64) -> Attribute {
        let width = ty.int_width(cx).expect("`Attribute::int` needs an integer type or `index`");
        Attribute::intern(cx, IntegerAttr { ty, value: Int::new(width, value) })
    }

    /// A float, of the type that its format has.
    pub fn float(cx: &Context, value: impl Into<Float>) -> Attribute {
        let value = value.into();
        Attribute::intern(cx, FloatAttr { ty: Type::float(cx, value.format()), value })
    }

    /// A string.
    pub fn string(cx: &Context, value: impl Into<Text>) -> Attribute {
        Attribute::intern(cx, StringAttr { value: value.into(), ty: Type::NONE })
    }

    /// A type, as an attribute.
    pub fn of_type(cx: &Context, value: Type) -> Attribute {
        Attribute::intern(cx, TypeAttr { value })
    }

    /// `@name`
    pub fn symbol_ref(cx: &Context, name: impl AsRef<[u8]>) -> Attribute {
        Attribute::intern(cx, SymbolRefAttr { root: Name::new(cx, name), nested: Vec::new() })
    }

    /// The value of `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        (self == Attribute::TRUE || self == Attribute::FALSE).then_some(self == Attribute::TRUE)
    }

    /// The value of an integer, if it fits. It is read as signed unless its type is unsigned.
    pub fn as_i64(self, cx: &Context) -> Option<i64> {
        let IntegerAttr { ty, value } = self.get(cx)?;
        match ty.signedness(cx) {
            Some(Signedness::Unsigned) => value.to_u64()?.try_into().ok(),
            _ => value.to_i64(),
        }
    }

    /// The value of a float.
    pub fn as_float(self, cx: &Context) -> Option<Float> {
        self.get::<FloatAttr>(cx).map(|float| float.value)
    }

    /// The bytes of a string.
    pub fn as_text(self, cx: &Context) -> Option<&Text> {
        self.get::<StringAttr>(cx).map(|string| &string.value)
    }

    /// The type in a [`TypeAttr`].
    pub fn as_type(self, cx: &Context) -> Option<Type> {
        self.get::<TypeAttr>(cx).map(|attr| attr.value)
    }
}
