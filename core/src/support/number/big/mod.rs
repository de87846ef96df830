//! The few operations on large integers that wide constants need. A crate for them would add a tenth to the first
//! build; the tests hold them against one.

mod natural;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::{fmt, ops};

pub(crate) use natural::Natural;

/// An integer of any size. Zero is not negative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Big {
    pub negative: bool,
    pub magnitude: Natural,
}

impl Big {
    pub fn new(negative: bool, magnitude: Natural) -> Big {
        Big { negative: negative && !magnitude.is_zero(), magnitude }
    }

    pub fn from_i128(value: i128) -> Big {
        Big::new(value < 0, Natural::new(value.unsigned_abs()))
    }

    pub fn to_i128(&self) -> Option<i128> {
        let magnitude = self.magnitude.to_u128()?;
        if self.negative { 0i128.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
    }

    /// The lowest `width` bits of its two's complement.
    pub fn wrapped(&self, width: u32) -> Natural {
        let low = self.magnitude.low_bits(width);
        if self.negative && !low.is_zero() { Natural::new(1).shift_left(width).distance(&low) } else { low }
    }

    /// Rounds down.
    pub fn shift_right(&self, amount: u32) -> Big {
        let is_inexact = self.magnitude.trailing_zeros().is_some_and(|zeros| zeros < amount.into());
        let rounding = Natural::new((self.negative && is_inexact).into());
        Big::new(self.negative, self.magnitude.shift_right(amount).plus(&rounding))
    }

    pub fn compare(&self, rhs: &Big) -> Ordering {
        let order = self.magnitude.compare(&rhs.magnitude);
        rhs.negative.cmp(&self.negative).then(if self.negative { order.reverse() } else { order })
    }

    fn plus(&self, negative: bool, magnitude: &Natural) -> Big {
        if self.negative == negative {
            return Big::new(negative, self.magnitude.plus(magnitude));
        }
        Big::new(
            self.negative != self.magnitude.compare(magnitude).is_lt(),
            self.magnitude.distance(magnitude),
        )
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident($a:ident, $b:ident) = $outcome:expr;)*) => {$(
        impl ops::$operator for &Big {
            type Output = Big;

            fn $method(self, rhs: &Big) -> Big {
                let ($a, $b) = (self, rhs);
                $outcome
            }
        }
    )*};
}

// Division rounds towards zero, and the bitwise operators are for integers that are not negative.
operators! {
    Add::add(a, b) = a.plus(b.negative, &b.magnitude);
    Sub::sub(a, b) = a.plus(!b.negative, &b.magnitude);
    Mul::mul(a, b) = Big::new(a.negative != b.negative, a.magnitude.times(&b.magnitude));
    Div::div(a, b) = Big::new(a.negative != b.negative, a.magnitude.divide(&b.magnitude).0);
    Rem::rem(a, b) = Big::new(a.negative, a.magnitude.divide(&b.magnitude).1);
    BitAnd::bitand(a, b) = Big::new(false, a.magnitude.bitwise(&b.magnitude, ops::BitAnd::bitand));
    BitOr::bitor(a, b) = Big::new(false, a.magnitude.bitwise(&b.magnitude, ops::BitOr::bitor));
    BitXor::bitxor(a, b) = Big::new(false, a.magnitude.bitwise(&b.magnitude, ops::BitXor::bitxor));
}

impl fmt::Display for Big {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.negative { "-" } else { "" }, self.magnitude)
    }
}
