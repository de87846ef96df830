use num_bigint::{BigInt, BigUint, Sign};

use super::{Big, Natural};

/// A number in both forms. Most limbs are extreme, since those make carries run and guesses of division fail.
fn pair(random: &mut fastrand::Rng) -> (Big, BigInt) {
    let mut bytes = Vec::new();
    for _ in 0..random.usize(..6) {
        let limbs = [0, 1, u64::MAX, u64::MAX - 1, 1 << 63, (1 << 63) - 1, random.u64(..), random.u64(..)];
        bytes.extend(limbs[random.usize(..limbs.len())].to_le_bytes());
    }
    bytes.truncate(bytes.len().saturating_sub(random.usize(..16).saturating_sub(8)));
    let sign = if random.bool() { Sign::Minus } else { Sign::Plus };
    (Big::new(sign == Sign::Minus, Natural::from_le_bytes(&bytes)), BigInt::from_bytes_le(sign, &bytes))
}

#[track_caller]
fn agree(ours: Big, theirs: BigInt) {
    assert_eq!(ours.negative, theirs.sign() == Sign::Minus);
    assert_eq!(ours.magnitude.limbs(), theirs.magnitude().to_u64_digits());
}

#[track_caller]
fn agree_unsigned(ours: Natural, theirs: BigUint) {
    assert_eq!(ours.limbs(), theirs.to_u64_digits());
}

#[test]
fn arithmetic_agrees_with_num_bigint() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..30_000 {
        let ((a, x), (b, y)) = (pair(&mut random), pair(&mut random));
        agree(&a + &b, &x + &y);
        agree(&a - &b, &x - &y);
        agree(&a * &b, &x * &y);
        if !b.magnitude.is_zero() {
            agree(&a / &b, &x / &y);
            agree(&a % &b, &x % &y);
        }
        assert_eq!(a.compare(&b), x.cmp(&y));
    }
}

#[test]
fn bits_agree_with_num_bigint() {
    let mut random = fastrand::Rng::with_seed(2);
    for amount in (0..400).cycle().take(10_000) {
        let ((a, x), (b, y)) = (pair(&mut random), pair(&mut random));
        agree_unsigned((&a & &b).magnitude, x.magnitude() & y.magnitude());
        agree_unsigned((&a | &b).magnitude, x.magnitude() | y.magnitude());
        agree_unsigned((&a ^ &b).magnitude, x.magnitude() ^ y.magnitude());
        agree_unsigned(a.magnitude.shift_left(amount), x.magnitude() << amount);
        agree(a.shift_right(amount), &x >> amount);
        agree(Big::new(false, a.wrapped(amount)), &x & ((BigInt::from(1) << amount) - 1));
        assert_eq!((a.magnitude.bits(), a.magnitude.trailing_zeros()), (x.bits(), x.trailing_zeros()));
    }
}

#[test]
fn conversions_agree_with_num_bigint() {
    let mut random = fastrand::Rng::with_seed(3);
    for exponent in (0..100).cycle().take(3_000) {
        let (a, x) = pair(&mut random);
        assert_eq!(a.to_string(), x.to_string());
        assert_eq!(a.to_i128(), i128::try_from(&x).ok());
        assert!(a.to_i128().is_none_or(|value| Big::from_i128(value) == a));
        for radix in [10, 16] {
            assert_eq!(
                Natural::parse(&x.magnitude().to_str_radix(radix), radix).as_ref(),
                Some(&a.magnitude)
            );
        }
        agree_unsigned(Natural::power(5, exponent), BigUint::from(5u8).pow(exponent));
    }
}
