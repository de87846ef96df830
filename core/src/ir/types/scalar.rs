//! Integers, `index`, floats, complex numbers and `none`.

use crate::ensure;
use crate::ir::uniquer::builtin;
use crate::ir::{Context, FloatFormat, Result, Type, TypeKind};

/// How an [`IntegerType`] reads its top bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`
    Signed,
    /// `ui32`
    Unsigned,
}

builtin! {
    /// `i32`, `si8`, `ui1`, …
    pub struct IntegerType: TypeKind("integer") {
        /// The number of bits.
        pub width: u32,
        /// How the top bit is read.
        pub signedness: Signedness,
    }

    fn verify(&self, _cx: &Context) -> Result {
        let width = self.width;
        let most = IntegerType::MAX_WIDTH;
        ensure!(width <= most, "an integer type has at most {most} bits, found {width}");
        Ok(())
    }
}

impl IntegerType {
    /// The widest that MLIR allows.
    pub const MAX_WIDTH: u32 = (1 << 24) - 1;
}

builtin! {
    /// `index`: an integer as wide as an address. Its constants have 64 bits.
    pub struct IndexType: TypeKind("index");
}

builtin! {
    /// `f32`, `bf16`, …
    pub struct FloatType: TypeKind("float") {
        /// The layout of its bits.
        pub format: FloatFormat,
    }
}

builtin! {
    /// `none`: the type with one value.
    pub struct NoneType: TypeKind("none");
}

builtin! {
    /// `complex<f32>`
    pub struct ComplexType: TypeKind("complex") {
        /// The type of both parts: an integer or a float.
        pub element: Type,
    }

    fn verify(&self, cx: &Context) -> Result {
        let element = self.element;
        ensure!(
            element.bit_width(cx).is_some(),
            "the parts of a complex number must be integers or floats, found {element}"
        );
        Ok(())
    }
}

/// Scalars.
impl Type {
    /// The signless integer type of that width.
    ///
    /// # Panics
    /// Above [`IntegerType::MAX_WIDTH`]; `Type::new` returns that as an error.
    #[track_caller]
    pub fn integer(cx: &Context, width: u32) -> Type {
        assert!(width <= IntegerType::MAX_WIDTH, "an integer type can't have {width} bits");
        match width {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => Type::intern(cx, IntegerType { width, signedness: Signedness::Signless }),
        }
    }

    /// The float type of that format.
    pub fn float(cx: &Context, format: FloatFormat) -> Type {
        match format {
            FloatFormat::F16 => Type::F16,
            FloatFormat::BF16 => Type::BF16,
            FloatFormat::F32 => Type::F32,
            FloatFormat::F64 => Type::F64,
            _ => Type::intern(cx, FloatType { format }),
        }
    }

    /// The format of a float type.
    pub fn float_format(self, cx: &Context) -> Option<FloatFormat> {
        self.get::<FloatType>(cx).map(|float| float.format)
    }

    /// The width of an integer or a float type. `index` has none.
    pub fn bit_width(self, cx: &Context) -> Option<u32> {
        let integer = self.get::<IntegerType>(cx).map(|integer| integer.width);
        integer.or_else(|| self.float_format(cx).map(FloatFormat::width))
    }

    /// The width of the constants of an integer type or of `index`.
    pub fn int_width(self, cx: &Context) -> Option<u32> {
        if self == Type::INDEX { Some(64) } else { self.get::<IntegerType>(cx).map(|integer| integer.width) }
    }

    /// The signedness of an integer type.
    pub fn signedness(self, cx: &Context) -> Option<Signedness> {
        match self {
            Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64 => Some(Signedness::Signless),
            _ => self.get::<IntegerType>(cx).map(|integer| integer.signedness),
        }
    }

    /// Whether it is an integer type without a sign, such as `i32`.
    pub fn is_signless_integer(self, cx: &Context) -> bool {
        self.signedness(cx) == Some(Signedness::Signless)
    }

    /// Whether it is an integer, `index` or a float.
    pub fn is_scalar(self, cx: &Context) -> bool {
        self == Type::INDEX || self.bit_width(cx).is_some()
    }
}
