//! The fields of an op, and the relations between their types.

use super::{AttrConstraintDef, Hook, TypeConstraintDef};
use crate::ir::{Attribute, Context, Result, Type};

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arity {
    /// Exactly one.
    Single,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
    /// A list of lists, whose lengths the generic syntax keeps in the attribute of this name.
    Nested(&'static str),
}

/// An operand or result field.
#[derive(Clone, Copy)]
pub struct ValueField {
    /// Its name in the IR.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// How many values it holds.
    pub arity: Arity,
    /// The rule for each value's type.
    pub constraint: TypeConstraintDef,
    /// The name that a result is printed with.
    pub hint: Option<&'static str>,
    /// Effects and handle roles.
    #[doc(hidden)]
    pub marks: &'static [Hook],
}

/// An inherent attribute.
#[derive(Clone, Copy)]
pub struct AttrField {
    /// Its name in the IR.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Whether it may be left out: it is an `Option`, a flag, or has a default.
    pub optional: bool,
    /// The rule for its value.
    pub constraint: AttrConstraintDef,
    /// What stands in where it is left out.
    pub default: Option<AttrDefault>,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// The default of an attribute.
#[derive(Clone, Copy, Debug)]
pub struct AttrDefault {
    /// Makes the value.
    pub make: fn(&Context) -> Result<Attribute>,
    /// Whether it is stored when the op is created, or only supplied on reading.
    pub stored: bool,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// An inclusive range of counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    /// The least.
    pub min: usize,
    /// The most, or `usize::MAX`.
    pub max: usize,
}

impl Count {
    /// Any count.
    pub const ANY: Count = Count { min: 0, max: usize::MAX };

    /// The ending of a noun after this count.
    pub(crate) fn plural(self) -> &'static str {
        if self.max == 1 || self.min == 1 && self.max == usize::MAX { "" } else { "s" }
    }

    /// Whether `count` is in the range.
    pub fn contains(self, count: usize) -> bool {
        (self.min..=self.max).contains(&count)
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.min, self.max) {
            (min, max) if min == max => write!(f, "{min}"),
            (min, usize::MAX) => write!(f, "at least {min}"),
            (0, max) => write!(f, "at most {max}"),
            (min, max) => write!(f, "{min} to {max}"),
        }
    }
}

/// A region field.
#[derive(Clone, Copy)]
pub struct RegionField {
    /// Its name in the IR.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Whether it holds all the remaining regions.
    pub variadic: bool,
    /// How many blocks each region has.
    pub blocks: Count,
    /// Whether it is a graph region, where a value may be used before its definition.
    pub graph: bool,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// A successor field.
#[derive(Clone, Copy)]
pub struct SuccessorField {
    /// Its name in the IR.
    pub name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    /// Whether it holds all the remaining successors.
    pub variadic: bool,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// A field that has a type, by its position among the fields of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldRef {
    /// An operand field.
    Operand(usize),
    /// A result field.
    Result(usize),
    /// An attribute, whose type is meant.
    Attr(usize),
}

/// A rule that ties the type of `field` to that of `source`.
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    /// The field that declares the rule.
    pub field: FieldRef,
    /// The field that it names.
    pub source: FieldRef,
    /// The rule.
    pub kind: RelationKind,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// How two fields' types are tied.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum RelationKind {
    /// They are equal.
    SameType,
    /// They have equal shapes.
    SameShape,
    /// They have equal element types.
    SameElementType,
    /// They have equal ranks.
    SameRank,
    /// They have equally many elements.
    SameElementCount,
    /// The field's type is this function, of this name, of the source's.
    Computed(&'static str, fn(&Context, Type) -> Computed),
}

/// What the function of a `computed` relation gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Computed {
    /// The function does not apply to the source's type.
    Nothing,
    /// Each value of the field has this type.
    Each(Type),
    /// The field has exactly these types.
    List(Vec<Type>),
}

impl From<Type> for Computed {
    fn from(ty: Type) -> Computed {
        Computed::Each(ty)
    }
}

impl From<Vec<Type>> for Computed {
    fn from(types: Vec<Type>) -> Computed {
        Computed::List(types)
    }
}

impl<T: Into<Computed>> From<Option<T>> for Computed {
    fn from(types: Option<T>) -> Computed {
        types.map_or(Computed::Nothing, Into::into)
    }
}
