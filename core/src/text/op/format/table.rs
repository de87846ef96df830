//! An op's format as the macro emits it, already checked. Fields go by position among those of their kind.

use std::sync::OnceLock;

use super::Bindings;
use super::plan::Plan;
use crate::ir::{FieldRef, Op, Result};
use crate::text::{OpParser, OpPrinter};

/// The hook of an op with a format. It is a `static` of its own, since it caches its plan.
pub struct Format {
    pub(super) elements: &'static [Element],
    pub(super) choices: Choices,
    pub(super) plan: OnceLock<Plan>,
}

impl Format {
    pub const fn new(elements: &'static [Element], choices: Choices) -> Format {
        Format { elements, choices, plan: OnceLock::new() }
    }
}

/// What the macro has found out about the choices that the parser makes.
pub struct Choices {
    /// The next token may fail to decide one.
    pub are_ambiguous: bool,
    /// The same, if that token is the start of the next op.
    pub are_ambiguous_before_op: bool,
    /// The format may end in optional operands, which must not take `%name =` from the next op.
    pub look_ahead: bool,
}

#[derive(Clone, Copy)]
pub enum Element {
    /// A keyword or punctuation.
    Literal(&'static str),
    /// The literals that only steer printing: empty, a space, a line break.
    NoSpace,
    Space,
    Newline,
    Operand(usize),
    Attr(usize),
    /// `qualified($attr)`.
    QualifiedAttr(usize),
    Region(usize),
    Successor(usize),
    Operands,
    Regions,
    Successors,
    Type(Typed),
    /// `qualified(type(…))`.
    QualifiedType(Typed),
    FunctionalType(Typed, Typed),
    AttrDict,
    AttrDictWithKeyword,
    PropDict,
    Optional(&'static Optional),
    Oilist(&'static [Clause]),
    Custom(&'static Directive),
}

/// The argument of `type(…)`.
#[derive(Clone, Copy)]
pub enum Typed {
    /// An operand or result field.
    Field(FieldRef),
    Operands,
    Results,
}

/// `(then):(otherwise)?`.
pub struct Optional {
    /// The element with the `^`, which is also in one of the two lists.
    pub anchor: Element,
    /// Whether the anchor is in `otherwise`.
    pub inverted: bool,
    pub then: &'static [Element],
    pub otherwise: &'static [Element],
}

/// A clause of an `oilist`.
pub struct Clause {
    pub keyword: &'static str,
    pub elements: &'static [Element],
}

/// `custom<Name>(…)`.
pub struct Directive {
    /// The arguments that it binds: not those in `ref(…)`, nor strings.
    pub binds: &'static [Element],
    /// Calls the user's `parse` and stores what it gives.
    pub parse: fn(&mut OpParser<'_>, &mut Bindings) -> Result,
    /// Calls the user's `print`.
    pub print: fn(Op, &mut OpPrinter<'_>),
}
