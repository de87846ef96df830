//! Numbers.
//!
//! A literal's type comes after it, as in `255 : i8`. So it is first kept as a [`Number`], a token with a sign, and gets its
//! value when the type is known.

use num_bigint::BigUint;

use super::{Parser, Position};
use crate::ir::{Float, FloatFormat, Int, Result, Signedness, Type};
use crate::message;
use crate::text::lexer::{Token, TokenKind};

/// A number whose type may be yet to come.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub negative: bool,
    pub token: Token,
}

/// An integer type or `index`, as it limits a literal.
#[derive(Clone, Copy)]
pub(super) struct IntegerRange {
    ty: Type,
    width: u32,
    signedness: Signedness,
}

/// The digits of an integer token without leading zeros, and their radix.
fn digits(token: &str) -> (&str, u32) {
    let (digits, radix) = token.strip_prefix("0x").map_or((token, 10), |digits| (digits, 16));
    let zeros = digits.bytes().take(digits.len() - 1).take_while(|&digit| digit == b'0').count();
    (&digits[zeros..], radix)
}

fn small_magnitude(token: &str) -> Option<u128> {
    let (digits, radix) = digits(token);
    u128::from_str_radix(digits, radix).ok()
}

/// The value of an integer token, if `width` bits hold it.
fn magnitude(token: &str, width: u32) -> Option<Int> {
    if width <= 128 {
        let fits = |value: &u128| value.checked_shr(width).unwrap_or(0) == 0;
        return small_magnitude(token).filter(fits).map(|value| Int::from_u128(width, value));
    }
    // Converting takes quadratic time, so a literal that is far too long is refused first. A digit has over 3 bits.
    let (digits, radix) = digits(token);
    if digits.len() > width as usize / 3 + 1 {
        return None;
    }
    let value =
        BigUint::parse_bytes(digits.as_bytes(), radix).filter(|value| value.bits() <= width.into())?;
    Some(Int::from_big(width, value.into()))
}

/// Numbers.
impl Parser<'_> {
    /// Reads a decimal or hexadecimal integer that fits `T`.
    pub fn integer<T: TryFrom<i128> + TryFrom<u128>>(&mut self) -> Result<T> {
        self.optional_integer()?.ok_or_else(|| self.expected_here("an integer"))
    }

    /// Reads an integer that fits `T`, if an integer or a minus sign is next.
    pub fn optional_integer<T: TryFrom<i128> + TryFrom<u128>>(&mut self) -> Result<Option<T>> {
        let position = self.position();
        let negative = self.eat_kind(TokenKind::Minus);
        let Some(token) = self.take(TokenKind::Integer) else {
            return if negative { Err(self.expected("an integer after '-'")) } else { Ok(None) };
        };
        let value = small_magnitude(token).and_then(|magnitude| match negative {
            true => T::try_from(0i128.checked_sub_unsigned(magnitude)?).ok(),
            false => T::try_from(magnitude).ok(),
        });
        let out_of_range = || message!("this integer is out of range for `{}`", std::any::type_name::<T>());
        value.map(Some).ok_or_else(|| self.error_at(position, out_of_range()))
    }

    /// Reads an integer as a value of `ty`, an integer type or `index`.
    pub fn int(&mut self, ty: Type) -> Result<Int> {
        let range = self.integer_range(self.position(), ty)?;
        let number = self.number()?;
        self.int_value(number, range)
    }

    /// Reads `true` or `false`.
    pub fn boolean(&mut self) -> Result<bool> {
        self.optional_boolean().ok_or_else(|| self.expected_here("'true' or 'false'"))
    }

    /// Reads `true` or `false`, if one is next.
    pub fn optional_boolean(&mut self) -> Option<bool> {
        if self.eat("true") {
            Some(true)
        } else if self.eat("false") {
            Some(false)
        } else {
            None
        }
    }

    /// Reads a float: a decimal with a point, or its bits in hexadecimal.
    pub fn float(&mut self, format: FloatFormat) -> Result<Float> {
        let number = self.number()?;
        self.float_value(number, format)
    }

    #[inline]
    pub(super) fn number(&mut self) -> Result<Number> {
        let number = Number { negative: self.eat_kind(TokenKind::Minus), token: self.token };
        if !matches!(number.token.kind, TokenKind::Integer | TokenKind::Float) {
            return Err(self.expected("a number"));
        }
        self.advance();
        Ok(number)
    }

    pub(super) fn integer_range(&self, position: Position, ty: Type) -> Result<IntegerRange> {
        let Some(width) = ty.int_width(self.cx) else {
            return Err(
                self.error_at(position, message!("an integer needs an integer type or `index`, found {ty}"))
            );
        };
        let max = self.options.limits.integer_width;
        if width > max {
            let problem = message!("a constant may have {max} bits, and {ty} has more");
            return Err(self.past_limit(problem, "integer_width"));
        }
        Ok(IntegerRange { ty, width, signedness: ty.signedness(self.cx).unwrap_or(Signedness::Signed) })
    }

    pub(super) fn int_value(&mut self, number: Number, range: IntegerRange) -> Result<Int> {
        let position = Position(number.token.start);
        let IntegerRange { ty, width, signedness } = range;
        if number.token.kind != TokenKind::Integer {
            return Err(self.error_at(position, message!("expected an integer for {ty}, found a float")));
        }
        if width > 128 {
            self.expand(width as usize / 8)?;
        }
        let value = magnitude(self.spelling_of(number.token), width).and_then(|magnitude| match signedness {
            Signedness::Unsigned if number.negative => None,
            _ if number.negative => Some(magnitude.wrapping_neg()).filter(Int::is_negative),
            Signedness::Signed if magnitude.is_negative() => None,
            _ => Some(magnitude),
        });
        value.ok_or_else(|| self.error_at(position, message!("this integer is out of range for {ty}")))
    }

    /// As in MLIR, a decimal is rounded to `f64` first.
    #[inline]
    pub(super) fn float_value(
        &self,
        Number { negative, token }: Number,
        format: FloatFormat,
    ) -> Result<Float> {
        let spelling = self.spelling_of(token);
        let name = format.name();
        let problem = match (token.kind, spelling.starts_with("0x")) {
            _ if negative && !format.is_signed() => message!("'{name}' has no negative values"),
            (TokenKind::Float, _) => match spelling.parse::<f64>() {
                Ok(value) => return Ok(Float::new(format, if negative { -value } else { value })),
                Err(cause) => message!("invalid float: {cause}"),
            },
            (_, false) => message!("expected a float for '{name}', found an integer; add '.0' to it"),
            _ if negative => message!("a float in hexadecimal has its sign among its bits; remove the '-'"),
            _ => match magnitude(spelling, format.width()).and_then(|bits| bits.to_u128()) {
                Some(bits) => return Ok(Float::from_bits(format, bits)),
                None => message!("this float has more than the {} bits of '{name}'", format.width()),
            },
        };
        Err(self.error_at(Position(token.start), problem))
    }
}
