//! Constraints on types and attributes.
//!
//! ODS's classes all come down to a tree of predicates over snippets of C++, and a dialect may build its own from the
//! same parts. So [`predicates`] and [`conditions`] read that tree as a [`Constraint`], and [`spell`] finds the usual
//! names in it.
//!
//! A `Constraint` passes at least what its predicate does. What isn't understood is [`Constraint::Unknown`], which passes
//! everything, and so is the negation of anything that may pass too much.

pub mod builtin;
mod conditions;
mod predicates;
mod spell;

use std::rc::Rc;

pub use spell::{Spelled, Syntax, ValueKind};

use super::Sort;
use super::catalog::Def;
use crate::rust::Path;

#[derive(Clone, Debug, PartialEq)]
pub enum Constraint {
    Any,
    /// One of `odessa::constraints` or a builtin's struct, by a name that [`builtin`] knows.
    Standard(&'static str),
    /// The integer type of that signedness, such as `Signless`, and that width.
    Integer(&'static str, u32),
    DimSize(i64, i64),
    Defined(Rc<Def>),
    /// One that `odessa-dialects` has.
    Shipped(Path),
    /// One that we write, as an expression of `cx` and of `ty` or `attr`.
    Test {
        name: String,
        description: String,
        code: String,
    },
    /// The measure is from the one to the other, both included.
    Range(Measure, i64, i64),
    /// That part of it passes.
    Inner(Step, Box<Constraint>),
    All(Vec<Constraint>),
    OneOf(Vec<Constraint>),
    Not(Box<Constraint>),
    /// One that a `def` gives a name and a summary.
    Named {
        name: String,
        summary: String,
        inner: Box<Constraint>,
    },
    /// C++ that isn't understood.
    Unknown(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Rank,
    ElementCount,
    Width,
    /// Of an integer attribute, or of each item of a dense array.
    Value,
    /// Of an array or a dense array.
    Length,
}

/// A way from a type or an attribute to a part of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// The element type of a shaped type.
    Element,
    ElementOrSelf,
    /// The type of the parts of a complex number.
    Part,
    /// Each type of a tuple.
    Members,
    /// Each attribute of an array.
    Items,
    /// The type of an attribute.
    TypeOf,
    /// The type that a `TypeAttr` holds.
    Held,
    /// That field of that declared type or attribute.
    Parameter(Path, String, Sort),
}

impl Step {
    /// What it leads to.
    fn sort(&self) -> Sort {
        match self {
            Step::Items => Sort::Attribute,
            Step::Parameter(.., sort) => *sort,
            _ => Sort::Type,
        }
    }
}

use Constraint::*;

impl Constraint {
    /// What passes all of `members`. The first stays first, as it decides the syntax.
    pub fn all(members: Vec<Constraint>) -> Constraint {
        let mut kept: Vec<Constraint> = Vec::new();
        for member in members.into_iter().flat_map(|it| if let All(inner) = it { inner } else { vec![it] }) {
            if kept.iter().any(|earlier| earlier.implies(&member)) || member == Any {
                continue;
            }
            let merged = kept.iter().enumerate().find_map(|(at, earlier)| Some((at, earlier.and(&member)?)));
            match merged {
                Some((at, both)) => kept[at] = both,
                None => kept.push(member),
            }
        }
        // What narrows one member may imply another.
        let mut at = 0;
        while at < kept.len() {
            let is_implied = kept.iter().enumerate().any(|(other, it)| other != at && it.implies(&kept[at]));
            if is_implied { drop(kept.remove(at)) } else { at += 1 }
        }
        match kept.len() {
            0 => Any,
            1 => kept.remove(0),
            _ => All(kept),
        }
    }

    /// One constraint for the two, if there is one.
    fn and(&self, other: &Constraint) -> Option<Constraint> {
        match (self, other) {
            _ if other.implies(self) => Some(other.clone()),
            (Range(measure, min, max), Range(same, low, high)) if measure == same => {
                Some(Range(*measure, *min.max(low), *max.min(high)))
            }
            (Inner(step, one), Inner(same, other)) if step == same && *step != Step::ElementOrSelf => {
                Some(Inner(step.clone(), Constraint::all(vec![(**one).clone(), (**other).clone()]).into()))
            }
            _ => None,
        }
    }

    pub fn one_of(members: Vec<Constraint>) -> Constraint {
        let mut kept: Vec<Constraint> = Vec::new();
        for member in members.into_iter().flat_map(|it| if let OneOf(inner) = it { inner } else { vec![it] })
        {
            let is_covered = kept.iter().any(|earlier| member.implies(earlier));
            match (kept.last_mut(), &member) {
                (_, Any) => return Any,
                // Of a dense array, "each is 1 or each is 2" is not "each is 1 or 2". That passes more, which is allowed.
                (Some(Range(measure, _, max)), Range(same, low, high))
                    if measure == same && max.checked_add(1) == Some(*low) =>
                {
                    *max = *high;
                }
                _ if is_covered => {}
                _ => kept.push(member),
            }
        }
        if kept.len() == 1 { kept.remove(0) } else { OneOf(kept) }
    }

    /// What doesn't pass this. `source` gives the C++ of that, for where this may pass too much.
    fn negated(self, source: impl FnOnce() -> String) -> Constraint {
        match self {
            Range(measure, min, max) => {
                let below = min.checked_sub(1).and_then(|below| Constraint::range(measure, i64::MIN, below));
                let above = max.checked_add(1).and_then(|above| Constraint::range(measure, above, i64::MAX));
                // What has no rank is of no rank in the range either.
                let unranked = (measure == Measure::Rank).then_some(Standard("Unranked"));
                Constraint::one_of([below, above, unranked].into_iter().flatten().collect())
            }
            Not(inner) => *inner,
            _ if self.is_exact() => Not(self.into()),
            _ => Unknown(source()),
        }
    }

    /// A range, if the measure can lie in it.
    fn range(measure: Measure, min: i64, max: i64) -> Option<Constraint> {
        let min = if measure == Measure::Value { min } else { min.max(0) };
        (min <= max).then_some(Range(measure, min, max))
    }

    /// What has a part, reached by `steps`, that passes this.
    pub fn at(self, steps: &[Step]) -> Constraint {
        let wrap = |inner, step: &Step| if inner == Any { Any } else { Inner(step.clone(), Box::new(inner)) };
        steps.iter().rev().fold(self, wrap)
    }

    /// Whether it passes no more than its predicate. Rules on shapes pass a type that hides its own.
    fn is_exact(&self) -> bool {
        match self {
            Any | Integer(..) | Defined(_) | Test { .. } | Range(Measure::Width | Measure::Length, ..) => {
                true
            }
            Standard(name) => builtin::is_exact(name),
            Inner(Step::Element | Step::ElementOrSelf, _)
            | DimSize(..)
            | Range(..)
            | Shipped(_)
            | Unknown(_) => false,
            Inner(_, inner) | Named { inner, .. } | Not(inner) => inner.is_exact(),
            All(members) | OneOf(members) => members.iter().all(Constraint::is_exact),
        }
    }

    /// Whether it is plain to see that what passes this passes `other`.
    fn implies(&self, other: &Constraint) -> bool {
        match (self, other) {
            _ if self == other => true,
            (_, Any) => true,
            (Named { inner, .. }, _) if inner.implies(other) => true,
            (OneOf(members), _) => !members.is_empty() && members.iter().all(|member| member.implies(other)),
            (All(members), _) => members.iter().any(|member| member.implies(other)),
            (_, OneOf(members)) => members.iter().any(|member| self.implies(member)),
            (Range(measure, min, max), Range(same, low, high)) => {
                measure == same && min >= low && max <= high
            }
            _ => builtin::implies(self, other),
        }
    }

    fn size(&self) -> usize {
        match self {
            Inner(_, inner) | Not(inner) => inner.size(),
            All(members) | OneOf(members) => members.iter().map(Constraint::size).sum(),
            _ => 1,
        }
    }

    /// Itself, without the name that a `def` gives it.
    pub fn unnamed(&self) -> &Constraint {
        if let Named { inner, .. } = self { inner } else { self }
    }

    /// The declared type or attribute that comes first in it.
    pub fn head(&self) -> Option<&Rc<Def>> {
        match self {
            Defined(def) => Some(def),
            Named { inner, .. } => inner.head(),
            All(members) => members.first()?.head(),
            _ => None,
        }
    }

    /// Whether it is known to pass an integer of this value, or a list of these, given that it takes their kind.
    pub fn admits(&self, values: &[i64], is_list: bool) -> bool {
        match self {
            Any | Unknown(_) | Inner(Step::TypeOf, _) => true,
            Standard("PowerOfTwo") => values.iter().all(|&value| value > 0 && value.count_ones() == 1),
            Standard(_) => true,
            Range(Measure::Value, min, max) => values.iter().all(|value| (min..=max).contains(&value)),
            Range(Measure::Length, min, max) => is_list && (*min..=*max).contains(&(values.len() as i64)),
            Inner(Step::Items, inner) => values.iter().all(|&value| inner.admits(&[value], false)),
            Named { inner, .. } => inner.admits(values, is_list),
            All(members) => members.iter().all(|member| member.admits(values, is_list)),
            OneOf(members) => members.iter().any(|it| matches!(it, Range(..)) && it.admits(values, is_list)),
            _ => false,
        }
    }

    /// Whether it passes every value of its kind.
    pub fn is_only_kinds(&self) -> bool {
        match self {
            Any | Unknown(_) | Defined(_) => true,
            Standard(name) => *name != "PowerOfTwo",
            Named { inner, .. } => inner.is_only_kinds(),
            All(members) => match &members[..] {
                [Standard("FloatAttr"), Inner(Step::TypeOf, _)] => true,
                [first, rest @ ..] => first.is_only_kinds() && rest.iter().all(Constraint::passes_all),
                [] => true,
            },
            _ => false,
        }
    }

    fn passes_all(&self) -> bool {
        match self {
            Named { inner, .. } => inner.passes_all(),
            _ => matches!(self, Any | Unknown(_)),
        }
    }
}
