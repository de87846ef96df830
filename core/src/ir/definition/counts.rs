//! How many operands, results, regions or successors a trait asks of an op.
//!
//! The macro checks a listed trait against the op's fields, and the registry an attached one. Optional and variadic
//! fields may still leave an op with too few, which is for the verifier to find.

use super::{Arity, Count, OpDef, ValueField};

/// The parts of an op that a trait can count.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Counted {
    Operands,
    Results,
    Regions,
    Successors,
}

impl Counted {
    /// `count` of these in words, such as "at least 1 region".
    pub(crate) fn describe(self, count: Count) -> String {
        let noun = match self {
            Counted::Operands => "operand",
            Counted::Results => "result",
            Counted::Regions => "region",
            Counted::Successors => "successor",
        };
        if count == Count::ANY {
            return format!("any number of {noun}s");
        }
        format!("{count} {noun}{}", count.plural())
    }

    /// How many of these the fields of `op` allow.
    pub(crate) fn allowed_by(self, op: &OpDef) -> Count {
        let of_value = |field: &ValueField| field.arity;
        let of_list = |is_variadic| if is_variadic { Arity::Variadic } else { Arity::Single };
        let arities: Vec<Arity> = match self {
            Counted::Operands => op.operands.iter().map(of_value).collect(),
            Counted::Results => op.results.iter().map(of_value).collect(),
            Counted::Regions => op.regions.iter().map(|field| of_list(field.variadic)).collect(),
            Counted::Successors => op.successors.iter().map(|field| of_list(field.variadic)).collect(),
        };
        let is_bounded = arities.iter().all(|arity| matches!(arity, Arity::Single | Arity::Optional));
        Count {
            min: arities.iter().filter(|&&arity| arity == Arity::Single).count(),
            max: if is_bounded { arities.len() } else { usize::MAX },
        }
    }
}
