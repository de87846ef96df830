//! The bit layouts of floats, and rounding into them.

/// How a format spends its largest exponent, and its negative zero.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// Infinities and NaNs with payloads.
    Ieee,
    /// No infinity; NaN has every exponent and fraction bit set.
    NanAllOnes,
    /// No infinity and no negative zero, whose pattern is NaN.
    NanNegativeZero,
    /// Every pattern is a number.
    Finite,
}

#[derive(Clone, Copy)]
struct Layout {
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

macro_rules! formats {
    ($($variant:ident $name:literal $width:literal: $exponent:literal $fraction:literal $bias:literal $specials:ident,)*) => {
        /// One of MLIR's floating-point formats.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[non_exhaustive]
        pub enum FloatFormat {
            $(#[doc = concat!("`", $name, "`: ", $exponent, " exponent bits, ", $fraction, " fraction bits.")] $variant,)*
        }

        impl FloatFormat {
            /// Every format.
            pub const ALL: &[FloatFormat] = &[$(FloatFormat::$variant),*];

            /// The keyword of its type, such as `bf16`.
            pub const fn name(self) -> &'static str {
                match self { $(FloatFormat::$variant => $name,)* }
            }

            /// The format whose type has this keyword.
            pub fn from_name(name: &str) -> Option<FloatFormat> {
                match name { $($name => Some(FloatFormat::$variant),)* _ => None }
            }

            /// The number of bits.
            pub const fn width(self) -> u32 {
                match self { $(FloatFormat::$variant => $width,)* }
            }

            const fn layout(self) -> Layout {
                match self {
                    $(FloatFormat::$variant => Layout {
                        exponent_bits: $exponent,
                        fraction_bits: $fraction,
                        bias: $bias,
                        specials: Specials::$specials,
                    },)*
                }
            }
        }
    };
}

// The variant, its keyword and its width; then the bits of the exponent and of the fraction, the bias, the specials.
formats! {
    F4E2M1FN "f4E2M1FN" 4: 2 1 1 Finite,
    F6E2M3FN "f6E2M3FN" 6: 2 3 1 Finite,
    F6E3M2FN "f6E3M2FN" 6: 3 2 3 Finite,
    F8E3M4 "f8E3M4" 8: 3 4 3 Ieee,
    F8E4M3 "f8E4M3" 8: 4 3 7 Ieee,
    F8E4M3FN "f8E4M3FN" 8: 4 3 7 NanAllOnes,
    F8E4M3FNUZ "f8E4M3FNUZ" 8: 4 3 8 NanNegativeZero,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8: 4 3 11 NanNegativeZero,
    F8E5M2 "f8E5M2" 8: 5 2 15 Ieee,
    F8E5M2FNUZ "f8E5M2FNUZ" 8: 5 2 16 NanNegativeZero,
    F8E8M0FNU "f8E8M0FNU" 8: 8 0 127 NanAllOnes,
    BF16 "bf16" 16: 8 7 127 Ieee,
    F16 "f16" 16: 5 10 15 Ieee,
    TF32 "tf32" 19: 8 10 127 Ieee,
    F32 "f32" 32: 8 23 127 Ieee,
    F64 "f64" 64: 11 52 1023 Ieee,
    F80 "f80" 80: 15 63 16383 Ieee,
    F128 "f128" 128: 15 112 16383 Ieee,
}

/// How a result that the format can't hold exactly is rounded.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Rounding {
    /// To the nearest value; a tie goes to the even one.
    #[default]
    NearestEven,
    /// To the nearest value; a tie goes away from zero.
    NearestAway,
    /// Towards positive infinity.
    Up,
    /// Towards negative infinity.
    Down,
    /// Towards zero.
    TowardZero,
}

/// A value apart from any format.
#[derive(Clone, Copy)]
pub(super) struct Unpacked {
    pub negative: bool,
    pub magnitude: Magnitude,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Magnitude {
    Zero,
    /// `significand * 2^exponent`; the significand is not zero and is below 2^127.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The fraction, moved to the top so that the quiet bit is bit 127.
    Nan {
        payload: u128,
    },
}

const QUIET: u128 = 1 << 127;

fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

impl FloatFormat {
    /// The number of significant bits, the implied one included.
    pub const fn precision(self) -> u32 {
        self.layout().fraction_bits + 1
    }

    /// Whether it has infinities.
    pub fn has_infinity(self) -> bool {
        self.layout().specials == Specials::Ieee
    }

    /// Whether it has a NaN.
    pub fn has_nan(self) -> bool {
        self.layout().specials != Specials::Finite
    }

    /// Whether it has negative values and a zero. Only `f8E8M0FNU` has neither.
    pub fn is_signed(self) -> bool {
        self != FloatFormat::F8E8M0FNU
    }

    pub(super) fn sign_bit(self) -> u128 {
        u128::from(self.is_signed()) << (self.width() - 1)
    }

    pub(super) fn has_negative_zero(self) -> bool {
        self.is_signed() && self.layout().specials != Specials::NanNegativeZero
    }

    /// Where the exponent field starts: `f80` stores its leading one below it.
    fn exponent_shift(self) -> u32 {
        self.layout().fraction_bits + u32::from(self == FloatFormat::F80)
    }

    pub(super) fn unpack(self, bits: u128) -> Unpacked {
        let Layout { exponent_bits, fraction_bits, bias, specials } = self.layout();
        let negative = bits & self.sign_bit() != 0;
        let field = (bits >> self.exponent_shift()) & ones(exponent_bits);
        let fraction = bits & ones(fraction_bits);
        let top = field == ones(exponent_bits);
        let subnormal = field == 0 && self.is_signed();
        let leading = if self == FloatFormat::F80 { bits >> fraction_bits & 1 == 1 } else { !subnormal };
        let magnitude = match specials {
            Specials::Ieee if top && fraction == 0 && leading => Magnitude::Infinite,
            Specials::Ieee if top || !(leading || subnormal) => {
                Magnitude::Nan { payload: fraction << (128 - fraction_bits) }
            }
            Specials::NanAllOnes if top && fraction == ones(fraction_bits) => {
                Magnitude::Nan { payload: QUIET }
            }
            Specials::NanNegativeZero if bits == self.sign_bit() => Magnitude::Nan { payload: QUIET },
            _ if !leading && fraction == 0 => Magnitude::Zero,
            _ => Magnitude::Finite {
                significand: fraction | u128::from(leading) << fraction_bits,
                exponent: field as i32 + i32::from(subnormal) - bias - fraction_bits as i32,
            },
        };
        Unpacked { negative, magnitude }
    }

    /// Rounds a value into this format. Gives the bits, and whether they hold the value exactly.
    pub(super) fn pack(self, value: Unpacked, rounding: Rounding) -> (u128, bool) {
        let Layout { exponent_bits, fraction_bits, specials, .. } = self.layout();
        let top = ones(exponent_bits) << fraction_bits;
        let (magnitude, exact) = match (value.magnitude, specials) {
            (Magnitude::Zero, _) => (0, self.is_signed() && (!value.negative || self.has_negative_zero())),
            (Magnitude::Finite { significand, exponent }, _) => {
                match self.round(value.negative, significand, exponent, rounding) {
                    Some(rounded) => rounded,
                    None => return (self.overflow(value.negative, rounding), false),
                }
            }
            (Magnitude::Infinite, Specials::Ieee) => (top, true),
            (Magnitude::Nan { payload }, Specials::Ieee) => {
                let kept = (payload | QUIET) >> (128 - fraction_bits);
                (top | kept, kept << (128 - fraction_bits) == payload)
            }
            (special, Specials::NanAllOnes) => (top | ones(fraction_bits), special != Magnitude::Infinite),
            (special, Specials::NanNegativeZero) => return (self.sign_bit(), special != Magnitude::Infinite),
            (_, Specials::Finite) => (self.largest(), false),
        };
        (self.assemble(value.negative, magnitude), exact && (self.is_signed() || !value.negative))
    }

    /// The exponent and fraction fields of the largest finite value.
    fn largest(self) -> u128 {
        let Layout { exponent_bits, fraction_bits, specials, .. } = self.layout();
        ones(exponent_bits + fraction_bits)
            - match specials {
                Specials::Ieee => 1 << fraction_bits,
                Specials::NanAllOnes => 1,
                Specials::NanNegativeZero | Specials::Finite => 0,
            }
    }

    pub(super) fn largest_bits(self, negative: bool) -> u128 {
        self.assemble(negative, self.largest())
    }

    fn overflow(self, negative: bool, rounding: Rounding) -> u128 {
        match (rounding, negative) {
            (Rounding::TowardZero, _) | (Rounding::Up, true) | (Rounding::Down, false) => {
                self.largest_bits(negative)
            }
            _ => self.pack(Unpacked { negative, magnitude: Magnitude::Infinite }, rounding).0,
        }
    }

    /// Adds the sign, and the leading one of `f80`, to the exponent and fraction fields.
    fn assemble(self, negative: bool, mut magnitude: u128) -> u128 {
        if self == FloatFormat::F80 {
            let field = magnitude >> 63;
            magnitude = field << 64 | u128::from(field != 0) << 63 | magnitude & ones(63);
        }
        let signed = negative && (magnitude != 0 || self.has_negative_zero());
        if signed { magnitude | self.sign_bit() } else { magnitude }
    }

    /// The exponent and fraction fields of a finite value, or `None` if it is too large.
    fn round(
        self,
        negative: bool,
        significand: u128,
        exponent: i32,
        rounding: Rounding,
    ) -> Option<(u128, bool)> {
        let Layout { exponent_bits, fraction_bits, bias, .. } = self.layout();
        let lowest_field = i32::from(self.is_signed());
        let field = (exponent + significand.ilog2() as i32 + bias).max(lowest_field);
        if field >= 1 << exponent_bits {
            return None;
        }
        let dropped = field - bias - fraction_bits as i32 - exponent;
        let (kept, exact) = if dropped <= 0 {
            (significand << -dropped, true)
        } else {
            shift_rounding(negative, significand, dropped as u32, rounding)
        };
        // The leading one, and a carry out of the fraction, each add one to the exponent field.
        let magnitude = (((field as u128) << fraction_bits) + kept).saturating_sub(1 << fraction_bits);
        (magnitude <= self.largest()).then_some((magnitude, exact))
    }
}

/// Drops the low `dropped` bits (at least one) of a magnitude below 2^127, and tells if all were zero.
pub(super) fn shift_rounding(
    negative: bool,
    magnitude: u128,
    dropped: u32,
    rounding: Rounding,
) -> (u128, bool) {
    let (kept, rest, half) = match dropped {
        ..128 => (magnitude >> dropped, magnitude & ones(dropped), 1 << (dropped - 1)),
        _ => (0, magnitude, 1 << 127),
    };
    let away = match rounding {
        Rounding::NearestEven => rest > half || rest == half && kept & 1 == 1,
        Rounding::NearestAway => rest >= half,
        Rounding::Up => rest != 0 && !negative,
        Rounding::Down => rest != 0 && negative,
        Rounding::TowardZero => false,
    };
    (kept + u128::from(away), rest == 0)
}
