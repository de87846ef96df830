//! Affine maps and integer sets: lists of expressions over numbered dimensions and symbols.

use std::fmt;

use super::AffineExpr;

/// A function from dimensions and symbols to a list of expressions, as in `(d0)[s0] -> (d0 + s0)`.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct AffineMap {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The results.
    pub results: Vec<AffineExpr>,
}

/// The points that meet a list of constraints, as in `(d0)[s0] : (s0 - d0 >= 0)`.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct IntegerSet {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// What each point meets.
    pub constraints: Vec<AffineConstraint>,
}

/// `expr == 0` or `expr >= 0`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct AffineConstraint {
    /// The expression that is compared with zero.
    pub expr: AffineExpr,
    /// Whether it must equal zero, rather than be at least zero.
    pub is_equality: bool,
}

impl AffineMap {
    /// The map that gives its `dims` dimensions back.
    pub fn identity(dims: u32) -> AffineMap {
        AffineMap { dims, symbols: 0, results: (0..dims).map(AffineExpr::Dim).collect() }
    }

    /// Whether the results are the dimensions, in order.
    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dims as usize
            && self.results.iter().zip(0..).all(|(result, position)| *result == AffineExpr::Dim(position))
    }

    /// The dimension that each result is, if the results are the dimensions in some order.
    pub fn as_permutation(&self) -> Option<Vec<usize>> {
        if self.results.len() != self.dims as usize {
            return None;
        }
        let mut seen = vec![false; self.results.len()];
        let mut order = Vec::new();
        for result in &self.results {
            let AffineExpr::Dim(position) = *result else { return None };
            if std::mem::replace(seen.get_mut(position as usize)?, true) {
                return None;
            }
            order.push(position as usize);
        }
        Some(order)
    }
}

fn write_list<T>(
    f: &mut fmt::Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut fmt::Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}

fn write_inputs(f: &mut fmt::Formatter<'_>, dims: u32, symbols: u32) -> fmt::Result {
    f.write_str("(")?;
    write_list(f, 0..dims, |f, position| write!(f, "d{position}"))?;
    f.write_str(")")?;
    if symbols > 0 {
        f.write_str("[")?;
        write_list(f, 0..symbols, |f, position| write!(f, "s{position}"))?;
        f.write_str("]")?;
    }
    Ok(())
}

impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_inputs(f, self.dims, self.symbols)?;
        f.write_str(" -> (")?;
        write_list(f, &self.results, |f, result| result.fmt(f))?;
        f.write_str(")")
    }
}

impl fmt::Display for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_inputs(f, self.dims, self.symbols)?;
        f.write_str(" : (")?;
        write_list(f, &self.constraints, |f, constraint| {
            write!(f, "{} {} 0", constraint.expr, if constraint.is_equality { "==" } else { ">=" })
        })?;
        f.write_str(")")
    }
}
