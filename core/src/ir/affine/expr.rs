//! Affine expressions: immutable trees that share their parts, and print as MLIR's do.

use std::fmt;
use std::sync::Arc;

/// An expression over dimensions and symbols, cheap to clone.
///
/// Build one with `+`, `-`, `*`, `%`, [`floor_div`](Self::floor_div) and
/// [`ceil_div`](Self::ceil_div), which simplify as MLIR does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    /// `d0`, `d1`, …
    Dim(u32),
    /// `s0`, `s1`, …
    Symbol(u32),
    /// A number.
    Constant(i64),
    /// An operator on two expressions.
    Binary(Arc<AffineBinary>),
}

/// The operator of an [`AffineBinary`]. A difference is a sum with a product by -1.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOperator {
    /// `+`
    Add,
    /// `*`
    Mul,
    /// `mod`
    Mod,
    /// `floordiv`
    FloorDiv,
    /// `ceildiv`
    CeilDiv,
}

/// An operator on two [`AffineExpr`]s.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct AffineBinary {
    /// The operator.
    pub operator: AffineOperator,
    /// Its left operand.
    pub lhs: AffineExpr,
    /// Its right operand.
    pub rhs: AffineExpr,
    // Kept so that simplifying never walks a whole operand.
    depth: u32,
    symbolic: bool,
    divisor: i64,
}

impl AffineOperator {
    /// Its spelling.
    pub fn name(self) -> &'static str {
        match self {
            AffineOperator::Add => "+",
            AffineOperator::Mul => "*",
            AffineOperator::Mod => "mod",
            AffineOperator::FloorDiv => "floordiv",
            AffineOperator::CeilDiv => "ceildiv",
        }
    }
}

impl AffineExpr {
    /// The quotient, rounded down.
    pub fn floor_div(self, rhs: impl Into<AffineExpr>) -> AffineExpr {
        AffineExpr::binary(AffineOperator::FloorDiv, self, rhs.into())
    }

    /// The quotient, rounded up.
    pub fn ceil_div(self, rhs: impl Into<AffineExpr>) -> AffineExpr {
        AffineExpr::binary(AffineOperator::CeilDiv, self, rhs.into())
    }

    /// Its value, if it is a constant.
    pub fn as_constant(&self) -> Option<i64> {
        match self {
            AffineExpr::Constant(value) => Some(*value),
            _ => None,
        }
    }

    /// Its operands, if its operator is `operator`.
    pub fn operands_of(&self, operator: AffineOperator) -> Option<(&AffineExpr, &AffineExpr)> {
        match self {
            AffineExpr::Binary(binary) if binary.operator == operator => Some((&binary.lhs, &binary.rhs)),
            _ => None,
        }
    }

    /// Whether it uses no dimension.
    pub fn is_symbolic(&self) -> bool {
        match self {
            AffineExpr::Dim(_) => false,
            AffineExpr::Symbol(_) | AffineExpr::Constant(_) => true,
            AffineExpr::Binary(binary) => binary.symbolic,
        }
    }

    /// The largest number known to divide it.
    pub fn known_divisor(&self) -> i64 {
        match self {
            AffineExpr::Dim(_) | AffineExpr::Symbol(_) => 1,
            AffineExpr::Constant(value) => value.checked_abs().unwrap_or(1),
            AffineExpr::Binary(binary) => binary.divisor,
        }
    }

    /// Replaces dimension `i` by `dims[i]` and symbol `i` by `symbols[i]`, where those exist.
    pub fn substitute(&self, dims: &[AffineExpr], symbols: &[AffineExpr]) -> AffineExpr {
        match self {
            AffineExpr::Dim(position) => dims.get(*position as usize).unwrap_or(self).clone(),
            AffineExpr::Symbol(position) => symbols.get(*position as usize).unwrap_or(self).clone(),
            AffineExpr::Constant(_) => self.clone(),
            AffineExpr::Binary(binary) => {
                let lhs = binary.lhs.substitute(dims, symbols);
                let rhs = binary.rhs.substitute(dims, symbols);
                AffineExpr::binary(binary.operator, lhs, rhs)
            }
        }
    }

    /// Whether it uses only the first `dims` dimensions and `symbols` symbols.
    pub(crate) fn is_within(&self, dims: u32, symbols: u32) -> bool {
        match self {
            AffineExpr::Dim(position) => *position < dims,
            AffineExpr::Symbol(position) => *position < symbols,
            AffineExpr::Constant(_) => true,
            AffineExpr::Binary(binary) => {
                binary.lhs.is_within(dims, symbols) && binary.rhs.is_within(dims, symbols)
            }
        }
    }

    /// The number of operators on the longest path to a leaf.
    pub(crate) fn depth(&self) -> u32 {
        match self {
            AffineExpr::Binary(binary) => binary.depth,
            _ => 0,
        }
    }

    pub(super) fn unsimplified(operator: AffineOperator, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr {
        let left = lhs.known_divisor();
        let right = rhs.known_divisor();
        let divisor = match operator {
            AffineOperator::Add | AffineOperator::Mod => gcd(left, right),
            AffineOperator::Mul => left.checked_mul(right).unwrap_or(1),
            AffineOperator::FloorDiv | AffineOperator::CeilDiv => match rhs.as_constant() {
                Some(by) if left.checked_rem(by) == Some(0) => (left / by).abs(),
                _ => 1,
            },
        };
        let depth = lhs.depth().max(rhs.depth()) + 1;
        let symbolic = lhs.is_symbolic() && rhs.is_symbolic();
        AffineExpr::Binary(Arc::new(AffineBinary { operator, lhs, rhs, depth, symbolic, divisor }))
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> AffineExpr {
        AffineExpr::Constant(value)
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident => $kind:ident),*) => {$(
        impl<T: Into<AffineExpr>> std::ops::$operator<T> for AffineExpr {
            type Output = AffineExpr;

            fn $method(self, rhs: T) -> AffineExpr {
                AffineExpr::binary(AffineOperator::$kind, self, rhs.into())
            }
        }
    )*};
}
operators!(Add::add => Add, Mul::mul => Mul, Rem::rem => Mod);

impl<T: Into<AffineExpr>> std::ops::Sub<T> for AffineExpr {
    type Output = AffineExpr;

    fn sub(self, rhs: T) -> AffineExpr {
        self + -rhs.into()
    }
}

impl std::ops::Neg for AffineExpr {
    type Output = AffineExpr;

    fn neg(self) -> AffineExpr {
        AffineExpr::binary(AffineOperator::Mul, self, AffineExpr::Constant(-1))
    }
}

/// An operand of an operator that binds tightly, in parentheses unless it is a leaf.
struct Tight<'a>(&'a AffineExpr);

impl fmt::Display for Tight<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            AffineExpr::Binary(_) => write!(f, "({})", self.0),
            leaf => leaf.fmt(f),
        }
    }
}

/// MLIR's spelling.
impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use AffineExpr::Constant;
        let AffineBinary { operator, lhs, rhs, .. } = match self {
            AffineExpr::Dim(position) => return write!(f, "d{position}"),
            AffineExpr::Symbol(position) => return write!(f, "s{position}"),
            Constant(value) => return write!(f, "{value}"),
            AffineExpr::Binary(binary) => &**binary,
        };
        match (operator, rhs, rhs.operands_of(AffineOperator::Mul)) {
            (AffineOperator::Mul, Constant(-1), _) => write!(f, "-{}", Tight(lhs)),
            // This one can't be subtracted, since its negation can't be read.
            (AffineOperator::Add, Constant(i64::MIN), _)
            | (AffineOperator::Add, _, Some((_, Constant(i64::MIN)))) => {
                write!(f, "{lhs} + {rhs}")
            }
            (AffineOperator::Add, Constant(value @ ..0), _) => write!(f, "{lhs} - {}", value.unsigned_abs()),
            (AffineOperator::Add, _, Some((term, Constant(-1)))) => {
                match term.operands_of(AffineOperator::Add) {
                    Some(_) => write!(f, "{lhs} - ({term})"),
                    None => write!(f, "{lhs} - {term}"),
                }
            }
            (AffineOperator::Add, _, Some((term, Constant(factor @ ..-1)))) => {
                write!(f, "{lhs} - {} * {}", Tight(term), factor.unsigned_abs())
            }
            (AffineOperator::Add, ..) => write!(f, "{lhs} + {rhs}"),
            _ => write!(f, "{} {} {}", Tight(lhs), operator.name(), Tight(rhs)),
        }
    }
}

impl fmt::Debug for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
