//! The enums and flags of `arith`.

use std::cmp::Ordering;

use odessa::prelude::*;
use odessa::{Float, Rounding};

use super::Arith;
use crate::shared::integers::comparisons;

comparisons! {
    /// What `arith.cmpi` tests.
    #[enum_def(int = i64)]
    CmpIPredicate
}

/// What `arith.cmpf` tests. An ordered test fails if either side is a NaN, and an unordered one holds.
#[enum_def(int = i64)]
pub enum CmpFPredicate {
    /// Never.
    False,
    /// Ordered and equal.
    Oeq,
    /// Ordered and greater.
    Ogt,
    /// Ordered and greater or equal.
    Oge,
    /// Ordered and less.
    Olt,
    /// Ordered and less or equal.
    Ole,
    /// Ordered and not equal.
    One,
    /// Neither is a NaN.
    Ord,
    /// Unordered or equal.
    Ueq,
    /// Unordered or greater.
    Ugt,
    /// Unordered or greater or equal.
    Uge,
    /// Unordered or less.
    Ult,
    /// Unordered or less or equal.
    Ule,
    /// Unordered or not equal.
    Une,
    /// Either is a NaN.
    Uno,
    /// Always.
    True,
}

impl CmpFPredicate {
    /// Whether it holds between two floats in `order`, which is `None` if either is a NaN.
    pub fn holds_for(self, order: Option<Ordering>) -> bool {
        use CmpFPredicate::*;
        let Some(order) = order else {
            return matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True);
        };
        match self {
            False | Uno => false,
            True | Ord => true,
            Oeq | Ueq => order.is_eq(),
            Ogt | Ugt => order.is_gt(),
            Oge | Uge => order.is_ge(),
            Olt | Ult => order.is_lt(),
            Ole | Ule => order.is_le(),
            One | Une => order.is_ne(),
        }
    }
}

/// How an atomic update combines the old value with the new.
#[enum_def(int = i64)]
pub enum AtomicRmwKind {
    /// As `arith.addf`.
    Addf,
    /// As `arith.addi`.
    Addi,
    /// As `arith.andi`.
    Andi,
    /// The new value replaces the old.
    Assign,
    /// As `arith.maximumf`.
    Maximumf,
    /// As `arith.maxnumf`.
    Maxnumf,
    /// As `arith.maxsi`.
    Maxs,
    /// As `arith.maxui`.
    Maxu,
    /// As `arith.minimumf`.
    Minimumf,
    /// As `arith.minnumf`.
    Minnumf,
    /// As `arith.minsi`.
    Mins,
    /// As `arith.minui`.
    Minu,
    /// As `arith.mulf`.
    Mulf,
    /// As `arith.muli`.
    Muli,
    /// As `arith.ori`.
    Ori,
    /// As `arith.xori`.
    Xori,
}

/// What a float op may assume, or leave inexact.
#[enum_def(dialect = Arith, name = "fastmath", flags, separator = ",")]
pub enum FastMath {
    /// Nothing.
    None,
    /// It may be regrouped with its neighbours.
    Reassoc,
    /// No operand or result is a NaN.
    Nnan,
    /// No operand or result is infinite.
    Ninf,
    /// The sign of a zero does not matter.
    Nsz,
    /// A division may multiply by the reciprocal.
    Arcp,
    /// It may be fused with its neighbours.
    Contract,
    /// A function may be approximated.
    Afn,
    /// All of these.
    #[case(group = [Reassoc, Nnan, Ninf, Nsz, Arcp, Contract, Afn])]
    Fast,
}

impl FastMath {
    /// Whether `value` breaks no promise of these flags.
    pub(super) fn allows(self, value: Float) -> bool {
        !(self.contains(FastMath::Nnan) && value.is_nan()
            || self.contains(FastMath::Ninf) && value.is_infinite())
    }
}

/// Which kinds of overflow make an integer op's result poison.
#[enum_def(dialect = Arith, name = "overflow", flags, separator = ", ")]
pub enum Overflow {
    /// Neither: the result wraps.
    None,
    /// Signed overflow.
    Nsw,
    /// Unsigned overflow.
    Nuw,
}

/// Which neighbour an inexact float becomes.
#[enum_def(int = i32)]
pub enum RoundingMode {
    /// The nearer; at a tie, the even one.
    ToNearestEven,
    /// The lesser.
    Downward,
    /// The greater.
    Upward,
    /// The one nearer to zero.
    TowardZero,
    /// The nearer; at a tie, the one further from zero.
    ToNearestAway,
}

impl From<RoundingMode> for Rounding {
    fn from(mode: RoundingMode) -> Rounding {
        match mode {
            RoundingMode::ToNearestEven => Rounding::NearestEven,
            RoundingMode::Downward => Rounding::Down,
            RoundingMode::Upward => Rounding::Up,
            RoundingMode::TowardZero => Rounding::TowardZero,
            RoundingMode::ToNearestAway => Rounding::NearestAway,
        }
    }
}
