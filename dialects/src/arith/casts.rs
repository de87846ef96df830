//! Conversions between integers, floats and `index`.
//!
//! A cast is declared by the types that it takes, a [`Rule`] for how they must relate, and what it makes of one
//! [`Element`] of a constant. Only scalars and splats fold, and none whose result would be poison.

use odessa::constraints::{Like, MemRefOf, SignlessIntegerOrIndex};
use odessa::interfaces::{Cast, Constants, FoldResult};
use odessa::prelude::*;
use odessa::traits::{ElementwiseMappable, SameOperandsAndResultShape};
use odessa::{Float, FloatFormat, Int, RankedTensorType, Rounding, Scalar};

use super::{Arith, FastMath, FloatLike, IntegerLike, Overflow, RoundingMode};
use crate::shared::integers::Sign::{self, Signed, Unsigned};

/// A signless integer, or a vector or tensor of one.
pub type FixedIntegerLike = Like<SignlessInteger>;
/// What `arith.index_cast` converts.
pub type IndexCastable = AnyOf<(IntegerLike, MemRefOf<SignlessIntegerOrIndex>)>;
/// What `arith.bitcast` converts.
pub type BitCastable =
    AnyOf<(Like<AnyOf<(SignlessInteger, AnyFloat)>>, MemRefOf<AnyOf<(SignlessInteger, AnyFloat)>>)>;

/// How the element types of a cast must relate.
#[derive(Clone, Copy)]
enum Rule {
    Any,
    Wider,
    Narrower,
    SameWidth,
    OneIsIndex,
}

impl Rule {
    fn allows(self, cx: &Context, from: &[Type], to: &[Type]) -> bool {
        let &[from, ..] = from else { return false };
        let &[to] = to else { return false };
        let encoding = |ty: Type| ty.get::<RankedTensorType>(cx).and_then(|tensor| tensor.encoding);
        // Tensors must be known to have the same dimensions, which unranked ones are not.
        let same_dimensions = from == to
            || !from.is_tensor(cx) && !to.is_tensor(cx)
            || from.shape(cx).is_some_and(|shape| Some(shape) == to.shape(cx));
        let source = from.element_type_or_self(cx);
        let target = to.element_type_or_self(cx);
        let widths = source.bit_width(cx).zip(target.bit_width(cx));
        same_dimensions
            && from.has_compatible_shape(cx, to)
            && encoding(from) == encoding(to)
            && match self {
                Rule::Any => true,
                Rule::Wider => widths.is_some_and(|(from, to)| from < to),
                Rule::Narrower => widths.is_some_and(|(from, to)| from > to),
                Rule::SameWidth => widths.is_some_and(|(from, to)| from == to),
                Rule::OneIsIndex => (source == Type::INDEX) != (target == Type::INDEX),
            }
    }

    fn describe(self) -> &'static str {
        match self {
            Rule::Any => "the shape must stay the same",
            Rule::Wider => "the element must get wider, and the shape stay the same",
            Rule::Narrower => "the element must get narrower, and the shape stay the same",
            Rule::SameWidth => "the element's width and the shape must stay the same",
            Rule::OneIsIndex => "exactly one element type must be index, and the shape stay the same",
        }
    }
}

/// Declares a cast. `converts` gives one element of the result, from the op and one of the operand. A cast that has
/// more than its operand and result also gives its `traits`, its `format` and the further `fields`.
macro_rules! cast {
    (
        $(#[$doc:meta])* $op:ident {
            name: $name:literal, example: $example:literal, from: $from:ty, to: $to:ty, rule: $rule:ident,
            converts: $convert:expr,
        }
    ) => {
        cast! {
            $(#[$doc])* $op {
                name: $name, example: $example, from: $from, to: $to, rule: $rule, converts: $convert,
                traits: [Pure, SameOperandsAndResultShape, ElementwiseMappable, Cast],
                format: "$source attr-dict `:` type($source) `to` type($result)",
                fields: {},
            }
        }
    };
    (
        $(#[$doc:meta])* $op:ident {
            name: $name:literal, example: $example:literal, from: $from:ty, to: $to:ty, rule: $rule:ident,
            converts: $convert:expr, traits: $traits:tt, format: $format:literal, fields: { $($fields:tt)* },
        }
    ) => {
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = arith.", $name, " ", $example, "\n```")]
        #[op(
            dialect = Arith,
            name = $name,
            traits = $traits,
            format = $format,
            fold = Self::folded
        )]
        pub struct $op {
            /// What is converted.
            #[field(name = "in")]
            source: Operand<$from>,
            $($fields)*
            /// What it becomes.
            #[field(name = "out")]
            result: OpResult<$to>,
        }

        impl Cast for $op {
            fn can_cast(&self, cx: &Context, from: &[Type], to: &[Type]) -> bool {
                Rule::$rule.allows(cx, from, to)
            }

            fn rule(&self) -> Option<&'static str> {
                Some(Rule::$rule.describe())
            }
        }

        impl $op {
            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
                let convert: fn(Self, Element<'_>) -> Option<Scalar> = $convert;
                let ty = self.result(ir).ty(ir);
                if known.source().is_none() {
                    return undone(*self, ir).map(FoldResult::from);
                }
                let element = Element { ir, value: known.source()?.uniform(ir)?, to: ty.element_type_or_self(ir) };
                Attribute::filled(ir, ty, convert(self, element)?).map(FoldResult::from)
            }
        }
    };
}

cast! {
    /// Widens an integer with zeros.
    ExtUIOp {
        name: "extui",
        example: "%a : i8 to i32",
        from: FixedIntegerLike,
        to: FixedIntegerLike,
        rule: Wider,
        converts: |_, x| x.resize(Unsigned),
    }
}
cast! {
    /// Widens an integer with copies of its sign.
    ExtSIOp {
        name: "extsi",
        example: "%a : i8 to i32",
        from: FixedIntegerLike,
        to: FixedIntegerLike,
        rule: Wider,
        converts: |_, x| x.resize(Signed),
    }
}
cast! {
    /// Drops the upper bits of an integer.
    TruncIOp {
        name: "trunci",
        example: "%a overflow<nuw> : i32 to i8",
        from: FixedIntegerLike,
        to: FixedIntegerLike,
        rule: Narrower,
        converts: |op, x| x.truncate(op.overflow(x.ir)),
        traits: [Pure, SameOperandsAndResultShape, ElementwiseMappable, Cast],
        format: "$source (`overflow` `` $overflow^)? attr-dict `:` type($source) `to` type($result)",
        fields: {
            /// Under which readings a changed value is poison.
            #[field(name = "overflowFlags", default = Overflow::None)]
            overflow: Attr<Overflow>,
        },
    }
}
cast! {
    /// Widens a float.
    ExtFOp {
        name: "extf",
        example: "%a : f16 to f32",
        from: FloatLike,
        to: FloatLike,
        rule: Wider,
        converts: |op, x| x.round(None, op.fastmath(x.ir)),
        traits: [Pure, SameOperandsAndResultShape, ElementwiseMappable, Cast],
        format: "$source (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `to` type($result)",
        fields: {
            /// What the op may assume.
            fastmath: Option<Attr<FastMath>>,
        },
    }
}
cast! {
    /// Rounds a float to a narrower format.
    TruncFOp {
        name: "truncf",
        example: "%a toward_zero : f32 to f16",
        from: FloatLike,
        to: FloatLike,
        rule: Narrower,
        converts: |op, x| x.round(op.rounding(x.ir), op.fastmath(x.ir)),
        traits: [Pure, SameOperandsAndResultShape, ElementwiseMappable, Cast],
        format: "$source ($rounding^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `to` type($result)",
        fields: {
            /// How to round; to the nearest, ties to even, if left out.
            #[field(name = "roundingmode")]
            rounding: Option<Attr<RoundingMode>>,
            /// What the op may assume.
            fastmath: Option<Attr<FastMath>>,
        },
    }
}
cast! {
    /// Widens a float and multiplies it by a scale, of which only the exponent counts.
    ScalingExtFOp {
        name: "scaling_extf",
        example: "%a, %scale : f4E2M1FN, f8E8M0FNU to f32",
        from: FloatLike,
        to: FloatLike,
        rule: Wider,
        converts: |op, x| x.scaled(op.scale(x.ir), |value, scale| value * scale)?.round(None, op.fastmath(x.ir)),
        // One scalar may scale all elements, so the operands need not have one shape.
        traits: [Pure, ElementwiseMappable, Cast],
        format: "$source `,` $scale (`fastmath` `` $fastmath^)?
                 attr-dict `:` type($source) `,` type($scale) `to` type($result)",
        fields: {
            /// The factor.
            scale: Operand<FloatLike>,
            /// What the op may assume.
            fastmath: Option<Attr<FastMath>>,
        },
    }
}
cast! {
    /// Divides a float by a scale, of which only the exponent counts, and rounds it to a narrower format.
    ScalingTruncFOp {
        name: "scaling_truncf",
        example: "%a, %scale : f32, f8E8M0FNU to f4E2M1FN",
        from: FloatLike,
        to: FloatLike,
        rule: Narrower,
        converts: |op, x| x.scaled(op.scale(x.ir), |value, scale| value / scale)?.round(op.rounding(x.ir), op.fastmath(x.ir)),
        // One scalar may scale all elements, so the operands need not have one shape.
        traits: [Pure, ElementwiseMappable, Cast],
        format: "$source `,` $scale ($rounding^)? (`fastmath` `` $fastmath^)?
                 attr-dict `:` type($source) `,` type($scale) `to` type($result)",
        fields: {
            /// The divisor.
            scale: Operand<FloatLike>,
            /// How to round; to the nearest, ties to even, if left out.
            #[field(name = "roundingmode")]
            rounding: Option<Attr<RoundingMode>>,
            /// What the op may assume.
            fastmath: Option<Attr<FastMath>>,
        },
    }
}
cast! {
    /// The float nearest to an unsigned integer.
    UIToFPOp {
        name: "uitofp",
        example: "%a : i32 to f32",
        from: FixedIntegerLike,
        to: FloatLike,
        rule: Any,
        converts: |_, x| x.to_float(Unsigned),
    }
}
cast! {
    /// The float nearest to a signed integer.
    SIToFPOp {
        name: "sitofp",
        example: "%a : i32 to f32",
        from: FixedIntegerLike,
        to: FloatLike,
        rule: Any,
        converts: |_, x| x.to_float(Signed),
    }
}
cast! {
    /// A float rounded towards zero, as an unsigned integer; poison if that does not fit.
    FPToUIOp {
        name: "fptoui",
        example: "%a : f32 to i32",
        from: FloatLike,
        to: FixedIntegerLike,
        rule: Any,
        converts: |_, x| x.to_int(Unsigned),
    }
}
cast! {
    /// A float rounded towards zero, as a signed integer; poison if that does not fit.
    FPToSIOp {
        name: "fptosi",
        example: "%a : f32 to i32",
        from: FloatLike,
        to: FixedIntegerLike,
        rule: Any,
        converts: |_, x| x.to_int(Signed),
    }
}
cast! {
    /// Converts to or from `index`, widening with the sign.
    IndexCastOp {
        name: "index_cast",
        example: "%a : i32 to index",
        from: IndexCastable,
        to: IndexCastable,
        rule: OneIsIndex,
        converts: |_, x| x.resize(Signed),
    }
}
cast! {
    /// Converts to or from `index`, widening with zeros.
    IndexCastUIOp {
        name: "index_castui",
        example: "%a : i32 to index",
        from: IndexCastable,
        to: IndexCastable,
        rule: OneIsIndex,
        converts: |_, x| x.resize(Unsigned),
    }
}
cast! {
    /// Reads the same bits as another type.
    BitcastOp {
        name: "bitcast",
        example: "%a : f32 to i32",
        from: BitCastable,
        to: BitCastable,
        rule: SameWidth,
        converts: |_, x| x.reinterpret(),
    }
}

/// The value before a cast that `op` undoes exactly.
fn undone(op: Op, ir: &Ir) -> Option<Value> {
    let earlier = op.operands(ir)[0].defining_op(ir)?;
    let lossless = op.is::<TruncIOp>(ir) && (earlier.is::<ExtUIOp>(ir) || earlier.is::<ExtSIOp>(ir))
        || op.is::<BitcastOp>(ir) && earlier.is::<BitcastOp>(ir);
    let &original = earlier.operands(ir).first()?;
    (lossless && original.ty(ir) == op.results(ir)[0].ty(ir)).then_some(original)
}

/// One element of a constant that is being converted.
struct Element<'a> {
    ir: &'a Ir,
    value: Scalar,
    to: Type,
}

impl Element<'_> {
    fn int(&self) -> Option<&Int> {
        if let Scalar::Int(value) = &self.value { Some(value) } else { None }
    }

    fn float(&self) -> Option<Float> {
        if let Scalar::Float(value) = self.value { Some(value) } else { None }
    }

    fn resize(&self, sign: Sign) -> Option<Scalar> {
        Some(sign.resize(self.int()?, self.to.int_width(self.ir)?).into())
    }

    fn truncate(&self, flags: Overflow) -> Option<Scalar> {
        let wide = self.int()?;
        let narrow = self.int()?.resize_unsigned(self.to.int_width(self.ir)?);
        let breaks = |flag, sign: Sign| flags.contains(flag) && sign.resize(&narrow, wide.width()) != *wide;
        (!breaks(Overflow::Nsw, Signed) && !breaks(Overflow::Nuw, Unsigned)).then(|| narrow.into())
    }

    fn round(&self, mode: Option<RoundingMode>, flags: Option<FastMath>) -> Option<Scalar> {
        let value = self.float()?;
        let format = self.to.float_format(self.ir)?;
        let (result, exact) = value.convert(format, mode.map_or(Rounding::NearestEven, Rounding::from));
        let allowed = [value, result].into_iter().all(|each| flags.is_none_or(|flags| flags.allows(each)));
        (allowed && (exact || is_in_range(value, format))).then(|| result.into())
    }

    /// The element with a constant power of two applied, where that is exact.
    fn scaled(&self, scale: Value, apply: fn(Float, Float) -> Float) -> Option<Element<'_>> {
        let widen = |value: Float| value.convert(FloatFormat::F128, Rounding::NearestEven).0;
        let scale = scale.constant(self.ir)?.uniform_float(self.ir)?;
        let (exponent, exact) = scale.convert(FloatFormat::F8E8M0FNU, Rounding::NearestEven);
        let value = apply(widen(self.float()?), widen(exponent));
        // The op computes in the wider of its two formats, where the scale and the product must fit too.
        let wider = [self.float()?.format(), self.to.float_format(self.ir)?]
            .into_iter()
            .max_by_key(|format| format.width())?;
        let fits = [exponent, value].into_iter().all(|each| each.convert(wider, Rounding::NearestEven).1);
        (exact && fits && value.is_finite()).then(|| Element { value: value.into(), ..*self })
    }

    fn to_float(&self, sign: Sign) -> Option<Scalar> {
        let format = self.to.float_format(self.ir)?;
        let value = self.int()?;
        let from_int = |format| Float::from_int(format, value, sign.is_signed());
        let (result, exact) = from_int(format);
        (exact || is_in_range(from_int(FloatFormat::F128).0, format)).then(|| result.into())
    }

    fn to_int(&self, sign: Sign) -> Option<Scalar> {
        self.float()?.to_int(self.to.int_width(self.ir)?, sign.is_signed()).map(Scalar::from)
    }

    fn reinterpret(&self) -> Option<Scalar> {
        let bits = match &self.value {
            Scalar::Int(value) => value.clone(),
            Scalar::Float(value) => Int::from_u128(value.format().width(), value.to_bits()),
        };
        Some(match self.to.float_format(self.ir) {
            Some(format) => Float::from_bits(format, bits.to_u128()?).into(),
            None => bits.into(),
        })
    }
}

/// Whether rounding `value` to `format` is defined: that has infinities, or `value` lies within its range.
fn is_in_range(value: Float, format: FloatFormat) -> bool {
    let size = value.to_f64();
    let largest = Float::largest(format, false).to_f64();
    format.has_infinity() || size.abs() <= largest && (format.is_signed() || size > 0.0)
}
