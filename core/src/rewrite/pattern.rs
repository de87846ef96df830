//! Patterns, and sets of them.

use std::any::TypeId;

use super::{Rewriter, TypeConverter};
use crate::ir::{Diagnostic, Dyn, Ir, Op, OpDef, OpInterface, OpKind, Place, Result, Value};
use crate::message;
use crate::support::sort;

/// What a pattern returns: `Ok(())` once it has changed the IR.
pub type Rewrite<T = ()> = Result<T, Failure>;

/// The pattern is not for this op. `option.ok_or(NoMatch)?` leaves a pattern with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoMatch;

/// Why a pattern did not apply. `?` makes one of a [`NoMatch`] or a [`Diagnostic`].
#[derive(Debug)]
pub enum Failure {
    /// The driver erases the ops that the pattern created and tries the next. It must have changed no other.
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
            // Copies, since the pattern changes the IR while it holds the adaptor.
            let (parts, cx) = (op.parts(rw), rw.context().clone());
            let (segments, attrs) = (&parts.segments.to_vec(), &parts.attrs.to_vec());
            let (regions, successors) = (&parts.regions.to_vec(), &parts.successors.to_vec());
            let (cx, info, operands) = (&cx, parts.info, &operands);
            apply(
                op,
                O::__adapt(crate::ir::Parts { cx, info, operands, segments, attrs, regions, successors }),
                rw,
            )
        })
    }

    /// Makes it be tried before the patterns of a lower benefit. The default is 1.
    #[must_use]
    pub fn with_benefit(self, benefit: u32) -> Self {
        Pattern { benefit, ..self }
    }
}

/// What `#[pattern]` hands to `inventory`.
#[doc(hidden)]
pub struct PatternDef {
    pub sets: &'static [fn() -> TypeId],
    pub place: Place,
    pub make: fn() -> Pattern<'static>,
}

inventory::collect!(PatternDef);

/// Patterns that a driver tries on each op: those of the greatest benefit first, and else in source order.
#[derive(Default)]
pub struct Patterns<'a> {
    in_order: Vec<Pattern<'a>>,
}

impl<'a> Patterns<'a> {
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
        sort::by_key(&mut members, |(place, pattern)| (*place, pattern.name));
        members.into_iter().fold(self, |patterns, (_, pattern)| patterns.with(pattern))
    }

    /// Adds one pattern.
    #[must_use]
    pub fn with(mut self, pattern: Pattern<'a>) -> Self {
        let at = self.in_order.partition_point(|other| other.benefit >= pattern.benefit);
        self.in_order.insert(at, pattern);
        self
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
            let (checkpoint, kind, location) = (ir.checkpoint(), op.def(ir), op.location(ir));
            match (pattern.apply)(op, &mut Rewriter::at(op, ir, types)) {
                Ok(()) => return Ok(Some(pattern.name)),
                Err(Failure::NoMatch) if op.is_erased(ir) => {
                    let error = message!(
                        "pattern `{}` erased its op, and then said that it did not match",
                        pattern.name
                    );
                    return Err(Diagnostic::error(error).at(location));
                }
                Err(Failure::NoMatch) if ir.journal(true).is_empty() => {}
                Err(Failure::NoMatch) => {
                    ir.roll_back(checkpoint);
                    ir.journal(true);
                }
                Err(Failure::Error(error)) if error.location().is_some() => {
                    return Err(error.note(message!("in the pattern `{}`", pattern.name)));
                }
                Err(Failure::Error(error)) => {
                    return Err(match kind {
                        Some(def) => error.about_op(def.full_name(), location),
                        None => error.at(location),
                    });
                }
            }
        }
        Ok(None)
    }
}

impl Pattern<'_> {
    pub(super) fn name(&self) -> &'static str {
        self.name
    }
}
