//! Patterns, and sets of them.
//!
//! Both drivers try patterns through [`Patterns::apply`], which runs each in a transaction. So a pattern may create
//! ops before it knows that it matches, and one that changed anything else before it gave up is caught.

use std::any::TypeId;

use super::{Rewriter, TypeConverter};
use crate::ir::{Diagnostic, Dyn, Ir, Op, OpDef, OpInterface, OpKind, Parts, Place, Result, Value};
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
            let cx = rw.context().clone();
            let original = op.parts(rw);
            let segments = original.segments.to_vec();
            let attrs = original.attrs.to_vec();
            let regions = original.regions.to_vec();
            let successors = original.successors.to_vec();
            let parts = Parts {
                cx: &cx,
                info: original.info,
                operands: &operands,
                segments: &segments,
                attrs: &attrs,
                regions: &regions,
                successors: &successors,
            };
            apply(op, O::__adapt(parts), rw)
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
