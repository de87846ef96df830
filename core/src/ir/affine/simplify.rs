//! The local simplifications that MLIR applies as it builds an expression. They decide how an
//! expression prints, so they are neither more nor less thorough than MLIR's.

use super::AffineExpr::{self, Constant, Dim, Symbol};
use super::AffineOperator::{self, Add, CeilDiv, FloorDiv, Mod, Mul};

impl AffineExpr {
    /// Applies an operator, and simplifies.
    pub fn binary(operator: AffineOperator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr {
        let simplified = match operator {
            Add => sum(&lhs, &rhs),
            Mul => product(&lhs, &rhs),
            FloorDiv | CeilDiv => rhs.as_constant().and_then(|by| quotient(operator, &lhs, by)),
            Mod => rhs.as_constant().and_then(|by| remainder(&lhs, by)),
        };
        simplified.unwrap_or_else(|| {
            let out_of_order = match (&lhs, &rhs) {
                (Dim(left), Dim(right)) | (Symbol(left), Symbol(right)) => left > right,
                _ => false,
            };
            if out_of_order && matches!(operator, Add | Mul) {
                AffineExpr::unsimplified(operator, rhs, lhs)
            } else {
                AffineExpr::unsimplified(operator, lhs, rhs)
            }
        })
    }

    /// Splits `expr <operator> constant`.
    fn with_constant(&self, operator: AffineOperator) -> Option<(&AffineExpr, i64)> {
        let (lhs, rhs) = self.operands_of(operator)?;
        Some((lhs, rhs.as_constant()?))
    }

    fn is_multiple_of(&self, factor: i64) -> bool {
        self.known_divisor().checked_rem(factor) == Some(0)
    }
}

/// Moves constants and symbols to the right, and gathers constants and equal terms.
fn sum(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    match (lhs, rhs) {
        (Constant(left), Constant(right)) => return left.checked_add(*right).map(Constant),
        (Constant(_), _) => return Some(rhs.clone() + lhs.clone()),
        _ if lhs.is_symbolic() && !rhs.is_symbolic() => return Some(rhs.clone() + lhs.clone()),
        (_, Constant(0)) => return Some(lhs.clone()),
        _ => {}
    }
    let offset = lhs.with_constant(Add);
    if let (Some((base, offset)), Constant(more)) = (offset, rhs) {
        return Some(base.clone() + offset.checked_add(*more)?);
    }
    let (left_term, left_factor) = lhs.with_constant(Mul).unwrap_or((lhs, 1));
    let (right_term, right_factor) = rhs.with_constant(Mul).unwrap_or((rhs, 1));
    if left_term == right_term {
        return Some(left_term.clone() * left_factor.checked_add(right_factor)?);
    }
    if let Some((base, offset)) = offset {
        return Some(base.clone() + rhs.clone() + offset);
    }
    sum_as_remainder(lhs, rhs)
}

/// Turns `e - (e floordiv q) * q` into `e mod q`.
fn sum_as_remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (term, factor) = rhs.operands_of(Mul)?;
    if let (Constant(-1), Some((quotient, multiplier))) = (factor, term.operands_of(Mul)) {
        let (dividend, divisor) = quotient.operands_of(FloorDiv)?;
        return (dividend == lhs && divisor == multiplier).then(|| lhs.clone() % divisor.clone());
    }
    let (dividend, divisor) = term.operands_of(FloorDiv)?;
    if let Constant(divisor @ 1..) = *divisor
        && dividend == lhs
        && *factor == Constant(-divisor)
    {
        return Some(lhs.clone() % divisor);
    }
    let (rest, last) = lhs.operands_of(Add)?;
    Some(rest.clone() + sum(last, rhs)?)
}

/// Moves the constant factor to the right, and gathers constants.
fn product(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    match (lhs, rhs) {
        (Constant(left), Constant(right)) => left.checked_mul(*right).map(Constant),
        _ if !lhs.is_symbolic() && !rhs.is_symbolic() => None,
        _ if !rhs.is_symbolic() || matches!(lhs, Constant(_)) => Some(rhs.clone() * lhs.clone()),
        (_, Constant(1)) => Some(lhs.clone()),
        (_, Constant(0)) => Some(Constant(0)),
        _ => {
            let (term, factor) = lhs.with_constant(Mul)?;
            match rhs {
                Constant(more) => Some(term.clone() * factor.checked_mul(*more)?),
                _ => Some(term.clone() * rhs.clone() * factor),
            }
        }
    }
}

/// Divides a constant, a factor that `by` divides, or each side of a sum of which it divides one.
fn quotient(operator: AffineOperator, lhs: &AffineExpr, by: i64) -> Option<AffineExpr> {
    if let Constant(value) = *lhs {
        let truncated = value.checked_div(by)?;
        let inexact = value % by != 0;
        return Some(Constant(match (operator, (value < 0) != (by < 0)) {
            (FloorDiv, true) if inexact => truncated - 1,
            (CeilDiv, false) if inexact => truncated + 1,
            _ => truncated,
        }));
    }
    if by == 1 {
        return Some(lhs.clone());
    }
    if let Some((term, factor)) = lhs.with_constant(Mul) {
        return (factor.checked_rem(by)? == 0).then(|| term.clone() * (factor / by));
    }
    let (left, right) = lhs.operands_of(Add).filter(|_| operator == FloorDiv)?;
    (left.is_multiple_of(by) || right.is_multiple_of(by))
        .then(|| left.clone().floor_div(by) + right.clone().floor_div(by))
}

/// Drops the terms that `by` divides, and an inner remainder by a multiple of it.
fn remainder(lhs: &AffineExpr, by: i64) -> Option<AffineExpr> {
    if by < 1 {
        return None;
    }
    if let Constant(value) = lhs {
        return Some(Constant(value.rem_euclid(by)));
    }
    if lhs.is_multiple_of(by) {
        return Some(Constant(0));
    }
    match lhs.operands_of(Add) {
        Some((left, right)) if left.is_multiple_of(by) => return Some(right.clone() % by),
        Some((left, right)) if right.is_multiple_of(by) => return Some(left.clone() % by),
        _ => {}
    }
    let (inner, modulus) = lhs.with_constant(Mod)?;
    (modulus >= 1 && modulus % by == 0).then(|| inner.clone() % by)
}
