//! Unsigned numbers of any size, by the methods that are taught at school.

use std::cmp::Ordering;
use std::fmt;

/// The largest power of ten in a limb has this many zeros.
const DECIMALS_PER_LIMB: usize = 19;

/// Its limbs, the lowest first. The highest is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Natural(Vec<u64>);

/// Making and reading.
impl Natural {
    fn trimmed(mut limbs: Vec<u64>) -> Natural {
        while limbs.last() == Some(&0) {
            limbs.pop();
        }
        Natural(limbs)
    }

    pub fn new(value: u128) -> Natural {
        Natural::trimmed(vec![value as u64, (value >> 64) as u64])
    }

    pub fn from_le_bytes(bytes: &[u8]) -> Natural {
        let mut limbs = vec![0; bytes.len().div_ceil(8)];
        for (at, &byte) in bytes.iter().enumerate() {
            limbs[at / 8] |= u64::from(byte) << (at % 8 * 8);
        }
        Natural::trimmed(limbs)
    }

    /// The value of `digits` in a `radix` of at most 16.
    pub fn parse(digits: &str, radix: u32) -> Option<Natural> {
        let mut value = Natural::default();
        for run in digits.as_bytes().chunks(15) {
            let low = u64::from_str_radix(std::str::from_utf8(run).ok()?, radix).ok()?;
            value.scale_and_add(u64::from(radix).pow(run.len() as u32), low);
        }
        Some(value)
    }

    pub fn power(base: u8, exponent: u32) -> Natural {
        let mut value = Natural::new(1);
        for done in (0..exponent).step_by(8) {
            value.scale_and_add(u64::from(base).pow((exponent - done).min(8)), 0);
        }
        value
    }

    /// The limb at `index`, which is zero past the highest.
    pub fn limb(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    pub fn limbs(&self) -> &[u64] {
        &self.0
    }

    pub fn to_u128(&self) -> Option<u128> {
        (self.0.len() <= 2).then(|| u128::from(self.limb(1)) << 64 | u128::from(self.limb(0)))
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// How many bits it needs.
    pub fn bits(&self) -> u64 {
        self.0.last().map_or(0, |top| 64 * self.0.len() as u64 - u64::from(top.leading_zeros()))
    }

    pub fn trailing_zeros(&self) -> Option<u64> {
        let at = self.0.iter().position(|&limb| limb != 0)?;
        Some(64 * at as u64 + u64::from(self.0[at].trailing_zeros()))
    }
}

/// Bits.
impl Natural {
    /// Applies `combine` to each pair of limbs.
    pub fn bitwise(&self, rhs: &Natural, combine: fn(u64, u64) -> u64) -> Natural {
        let mut limbs = vec![0; self.0.len().max(rhs.0.len())];
        for (at, limb) in limbs.iter_mut().enumerate() {
            *limb = combine(self.limb(at), rhs.limb(at));
        }
        Natural::trimmed(limbs)
    }

    /// Its lowest `count` bits.
    pub fn low_bits(&self, count: u32) -> Natural {
        let whole = count as usize / 64;
        let mut limbs = self.0[..self.0.len().min(whole + 1)].to_vec();
        if let Some(partial) = limbs.get_mut(whole) {
            *partial &= (1 << (count % 64)) - 1;
        }
        Natural::trimmed(limbs)
    }

    pub fn shift_left(&self, amount: u32) -> Natural {
        let mut limbs = vec![0; amount as usize / 64];
        limbs.extend_from_slice(&self.0);
        let mut shifted = Natural::trimmed(limbs);
        shifted.scale_and_add(1 << (amount % 64), 0);
        shifted
    }

    pub fn shift_right(&self, amount: u32) -> Natural {
        let skipped = amount as usize / 64;
        let mut limbs = vec![0; self.0.len().saturating_sub(skipped)];
        for (at, limb) in (skipped..).zip(&mut limbs) {
            *limb =
                ((u128::from(self.limb(at + 1)) << 64 | u128::from(self.limb(at))) >> (amount % 64)) as u64;
        }
        Natural::trimmed(limbs)
    }
}

/// Arithmetic.
impl Natural {
    pub fn plus(&self, rhs: &Natural) -> Natural {
        let mut limbs = self.0.clone();
        limbs.resize(self.0.len().max(rhs.0.len()) + 1, 0);
        add_multiple(&mut limbs, &rhs.0, 1);
        Natural::trimmed(limbs)
    }

    /// The larger less the smaller.
    pub fn distance(&self, rhs: &Natural) -> Natural {
        let (larger, smaller) = if self.compare(rhs).is_lt() { (rhs, self) } else { (self, rhs) };
        let mut limbs = larger.0.clone();
        subtract_multiple(&mut limbs, &smaller.0, 1);
        Natural::trimmed(limbs)
    }

    pub fn times(&self, rhs: &Natural) -> Natural {
        let mut limbs = vec![0; self.0.len() + rhs.0.len()];
        for (at, &factor) in rhs.0.iter().enumerate() {
            add_multiple(&mut limbs[at..=at + self.0.len()], &self.0, factor);
        }
        Natural::trimmed(limbs)
    }

    /// The quotient and the remainder. As in long division, each limb of the quotient is guessed from the top limbs
    /// and then corrected. A divisor of zero leaves all as the remainder.
    pub fn divide(&self, divisor: &Natural) -> (Natural, Natural) {
        let Some(top) = divisor.0.last().filter(|_| self.compare(divisor).is_ge()) else {
            return (Natural::default(), self.clone());
        };
        // With the divisor's top bit set, a guess is at most two too large.
        let shift = top.leading_zeros();
        let (Natural(divisor), Natural(mut rest)) = (divisor.shift_left(shift), self.shift_left(shift));
        rest.push(0);
        let len = divisor.len();
        let mut quotient = vec![0; rest.len() - len];
        for (at, digit) in quotient.iter_mut().enumerate().rev() {
            let window = &mut rest[at..=at + len];
            let guess =
                (u128::from(window[len]) << 64 | u128::from(window[len - 1])) / u128::from(divisor[len - 1]);
            *digit = u64::try_from(guess).unwrap_or(u64::MAX);
            let mut is_negative = subtract_multiple(window, &divisor, *digit);
            while is_negative {
                *digit -= 1;
                is_negative = !add_multiple(window, &divisor, 1);
            }
        }
        (Natural::trimmed(quotient), Natural::trimmed(rest).shift_right(shift))
    }

    pub fn compare(&self, rhs: &Natural) -> Ordering {
        self.0.len().cmp(&rhs.0.len()).then_with(|| self.0.iter().rev().cmp(rhs.0.iter().rev()))
    }

    /// `factor` is not zero.
    fn scale_and_add(&mut self, factor: u64, mut carry: u64) {
        for limb in &mut self.0 {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        if carry != 0 {
            self.0.push(carry);
        }
    }
}

/// Adds `factor` times `source` to `target`, which is at least as long, and tells whether that overflows.
fn add_multiple(target: &mut [u64], source: &[u64], factor: u64) -> bool {
    let mut carry = 0;
    for (at, limb) in target.iter_mut().enumerate() {
        (*limb, carry) = source.get(at).unwrap_or(&0).carrying_mul_add(factor, carry, *limb);
    }
    carry != 0
}

/// Takes `factor` times `source` from `target`, which is at least as long, and tells whether that passes zero.
fn subtract_multiple(target: &mut [u64], source: &[u64], factor: u64) -> bool {
    let (mut carry, mut borrow) = (0, false);
    for (at, limb) in target.iter_mut().enumerate() {
        let product;
        (product, carry) = source.get(at).unwrap_or(&0).carrying_mul(factor, carry);
        (*limb, borrow) = limb.borrowing_sub(product, borrow);
    }
    borrow
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = Natural::power(10, DECIMALS_PER_LIMB as u32);
        let (mut rest, mut runs) = (self.clone(), Vec::new());
        while !rest.is_zero() {
            let run;
            (rest, run) = rest.divide(&unit);
            runs.push(run.limb(0));
        }
        write!(f, "{}", runs.pop().unwrap_or(0))?;
        runs.iter().rev().try_for_each(|run| write!(f, "{run:0DECIMALS_PER_LIMB$}"))
    }
}
