//! Patterns, and sets of them.
//!
//! Both drivers try patterns through [`Patterns::apply`], which runs each in a transaction. So a pattern may create
//! ops before it knows that it matches, and one that changed anything else before it gave up is caught.

use std::any::TypeId;
use std::fmt;

use super::{Rewriter, TypeConverter};
use crate::ir::registry::OpInfo;
use crate::ir::{
    Attribute, Block, Context, Diagnostic, Dyn, Ir, Op, OpDef, OpInterface, OpKind, Parts, Place, Region,
    Result, Value,
};
use crate::{error, message};

/// What a pattern returns: `Ok(())` once it has changed the IR.
pub type Rewrite<T = ()> = Result<T, Failure>;

/// The pattern is not for this op. `option.ok_or(NoMatch)?` leaves a pattern with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoMatch;

/// Why a pattern did not apply. `?` makes one of a [`NoMatch`] or a [`Diagnostic`].
#[derive(Debug)]
pub enum Failure {
    /// The driver erases the ops that the pattern created and tries the next. It is an error if it changed any other.
    NoMatch,
    /// The driver stops with this error.
    Error(Diagnostic),
}

impl From<NoMatch> for Failure {
    fn from(_: NoMatch) -> Failure {
        Failure::NoMatch
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::Error(error)
    }
}

/// So that `?` works on what a [`Rewriter`] gives in a pass that uses no driver.
impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Diagnostic {
        match failure {
            Failure::NoMatch => NoMatch.into(),
            Failure::Error(error) => error,
        }
    }
}

impl From<NoMatch> for Diagnostic {
    fn from(_: NoMatch) -> Diagnostic {
        error!("the IR does not have the form that a rewrite expects")
    }
}

/// `require(condition)?` leaves a pattern unless the condition holds.
pub fn require(condition: bool) -> Result<(), NoMatch> {
    condition.then_some(()).ok_or(NoMatch)
}

/// What a pattern takes first: a typed op, an op of some interface, or any [`Op`].
#[diagnostic::on_unimplemented(
    message = "a pattern can't match a `{Self}`",
    label = "expected an op declared with `#[op]`, a `Dyn<dyn Interface>` or an `Op`, by value"
)]
pub trait PatternRoot: Sized {
    /// The only kind of op that can match, if there is just one.
    fn only_kind() -> Option<&'static OpDef> {
        None
    }

    /// `op`, if it is one of these.
    fn from_op(op: Op, ir: &Ir) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: OpKind> PatternRoot for T {
    fn only_kind() -> Option<&'static OpDef> {
        Some(T::def())
    }

    fn from_op(op: Op, ir: &Ir) -> Option<T> {
        op.cast(ir)
    }
}

impl PatternRoot for Op {
    fn from_op(op: Op, _: &Ir) -> Option<Op> {
        Some(op)
    }
}

impl<I: OpInterface<Handle = Dyn<I>> + ?Sized> PatternRoot for Dyn<I> {
    fn from_op(op: Op, ir: &Ir) -> Option<Dyn<I>> {
        op.interface::<I>(ir)
    }
}

type Apply<'a> = Box<dyn Fn(Op, &mut Rewriter<'_>) -> Rewrite + 'a>;

/// A rewrite of one op. `#[pattern]` registers a function as one; make one by hand to capture a pass's options.
pub struct Pattern<'a> {
    name: &'static str,
    /// The slot of the kind of op that it is for.
    kind: Option<usize>,
    benefit: u32,
    apply: Apply<'a>,
}

impl<'a> Pattern<'a> {
    /// A pattern that diagnostics call `name`.
    pub fn new<R: PatternRoot>(
        name: &'static str,
        apply: impl Fn(R, &mut Rewriter<'_>) -> Rewrite + 'a,
    ) -> Self {
        let apply = move |op, rw: &mut Rewriter<'_>| apply(R::from_op(op, rw).ok_or(NoMatch)?, rw);
        Pattern { name, kind: R::only_kind().map(|def| def.slot.get()), benefit: 1, apply: Box::new(apply) }
    }

    /// A pattern that also gets the op's adaptor, whose operands have their converted types.
    pub fn converting<O: OpKind>(
        name: &'static str,
        apply: impl for<'p> Fn(O, O::Adaptor<'p, Value>, &mut Rewriter<'_>) -> Rewrite + 'a,
    ) -> Self {
        Pattern::new(name, move |op: O, rw| {
            let originals = op.operands(rw).to_vec();
            let operands =
                originals.into_iter().map(|value| rw.converted(value)).collect::<Result<Vec<_>>>()?;
            let copy = CopiedParts::of(*op, rw);
            apply(op, O::__adapt(copy.with(&operands)), rw)
        })
    }

    /// A pattern that also gets the op's adaptor, with the list of values that each operand is converted to.
    pub fn expanding<O: OpKind>(
        name: &'static str,
        apply: impl for<'p> Fn(O, Expanded<'p, O>, &mut Rewriter<'_>) -> Rewrite + 'a,
    ) -> Self {
        Pattern::new(name, move |op: O, rw| {
            let originals = op.operands(rw).to_vec();
            let lists = originals.into_iter().map(|value| rw.expanded(value)).collect::<Result<Vec<_>>>()?;
            let operands: Vec<&[Value]> = lists.iter().map(Vec::as_slice).collect();
            let copy = CopiedParts::of(*op, rw);
            apply(op, O::__adapt(copy.with(&operands)), rw)
        })
    }

    /// Makes it be tried before the patterns of a lower benefit. The default is 1.
    #[must_use]
    pub fn with_benefit(self, benefit: u32) -> Self {
        Pattern { benefit, ..self }
    }
}

impl fmt::Debug for Pattern<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("name", &self.name)
            .field("benefit", &self.benefit)
            .finish_non_exhaustive()
    }
}

/// The adaptor that a pattern for the op `O` takes to see, for each operand, all values that it is converted to.
pub type Expanded<'a, O> = <O as OpKind>::Adaptor<'a, &'a [Value]>;

/// All parts of an op but its operands. They are copies, since a pattern changes the IR while it holds the adaptor.
struct CopiedParts {
    cx: Context,
    info: &'static OpInfo,
    segments: Vec<u32>,
    attrs: Vec<Option<Attribute>>,
    regions: Vec<Region>,
    successors: Vec<Block>,
}

impl CopiedParts {
    fn of(op: Op, ir: &Ir) -> CopiedParts {
        let parts = op.parts(ir);
        CopiedParts {
            cx: parts.cx.clone(),
            info: parts.info,
            segments: parts.segments.to_vec(),
            attrs: parts.attrs.to_vec(),
            regions: parts.regions.to_vec(),
            successors: parts.successors.to_vec(),
        }
    }

    fn with<'a, V>(&'a self, operands: &'a [V]) -> Parts<'a, V> {
        let CopiedParts { cx, info, segments, attrs, regions, successors } = self;
        Parts { cx, info, operands, segments, attrs, regions, successors }
    }
}

/// What `#[pattern]` hands to `inventory`.
#[doc(hidden)]
#[derive(Debug)]
pub struct PatternDef {
    pub sets: &'static [fn() -> TypeId],
    pub place: Place,
    pub make: fn() -> Pattern<'static>,
}

inventory::collect!(PatternDef);

/// Patterns that a driver tries on each op: those of the greatest benefit first, and else in source order.
#[derive(Debug, Default)]
pub struct Patterns<'a> {
    in_order: Vec<Pattern<'a>>,
}

impl<'a> Patterns<'a> {
    /// None yet.
    pub fn new() -> Self {
        Patterns::default()
    }

    /// All that are declared with `#[pattern(set = Set)]`, in any linked crate.
    pub fn of<Set: 'static>() -> Self {
        Patterns::default().with_set::<Set>()
    }

    /// Adds all that are declared with `#[pattern(set = Set)]`.
    #[must_use]
    pub fn with_set<Set: 'static>(self) -> Self {
        let is_member = |def: &&PatternDef| def.sets.iter().any(|set| set() == TypeId::of::<Set>());
        let members = inventory::iter::<PatternDef>.into_iter().filter(is_member);
        let mut members: Vec<_> = members.map(|def| (def.place, (def.make)())).collect();
        // The linker's order is arbitrary.
        members.sort_by_key(|(place, pattern)| (*place, pattern.name));
        members.into_iter().fold(self, |patterns, (_, pattern)| patterns.with(pattern))
    }

    /// Adds one pattern.
    #[must_use]
    pub fn with(mut self, pattern: Pattern<'a>) -> Self {
        let at = self.in_order.partition_point(|other| other.benefit >= pattern.benefit);
        self.in_order.insert(at, pattern);
        self
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.in_order.iter().map(|pattern| pattern.name)
    }

    pub(crate) fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.in_order.retain(|pattern| is_wanted(pattern.name));
    }

    pub(super) fn candidates(&self, op: Op, ir: &Ir) -> impl Iterator<Item = &Pattern<'a>> + use<'_, 'a> {
        let kind = op.def(ir).map(|def| def.slot.get());
        self.in_order.iter().filter(move |pattern| pattern.kind.is_none() || pattern.kind == kind)
    }

    /// Applies the first that matches, and gives its name. The journal then holds what it did, and is left
    /// empty by those that don't match.
    pub(super) fn apply(
        &self,
        op: Op,
        ir: &mut Ir,
        types: Option<&TypeConverter<'_>>,
    ) -> Result<Option<&'static str>> {
        for pattern in self.candidates(op, ir) {
            if pattern.try_on(op, ir, types)? {
                return Ok(Some(pattern.name));
            }
        }
        Ok(None)
    }
}

impl Pattern<'_> {
    pub(super) fn name(&self) -> &'static str {
        self.name
    }

    /// Says whether it matched.
    fn try_on(&self, op: Op, ir: &mut Ir, types: Option<&TypeConverter<'_>>) -> Result<bool> {
        // The op may be gone when an error needs these.
        let def = op.def(ir);
        let location = op.location(ir);
        let transaction = ir.begin();
        let error = match (self.apply)(op, &mut Rewriter::at(op, ir, types)) {
            Ok(()) => {
                ir.commit(transaction);
                return Ok(true);
            }
            Err(Failure::NoMatch) if !ir.has_changed_older(&transaction) => {
                ir.abort(transaction);
                ir.take_journal();
                return Ok(false);
            }
            Err(Failure::NoMatch) => {
                let deed = if op.is_erased(ir) { "erased its op" } else { "changed the IR" };
                ir.abort(transaction);
                let error = error!("pattern `{}` {deed}, and then said that it did not match", self.name);
                return Err(error.at(location));
            }
            Err(Failure::Error(error)) if error.location().is_some() => {
                error.note(message!("in the pattern `{}`", self.name))
            }
            Err(Failure::Error(error)) => match def {
                Some(def) => error.about_op(def.full_name(), location),
                None => error.at(location),
            },
        };
        ir.commit(transaction);
        Err(error)
    }
}
