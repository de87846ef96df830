//! The driver that rewrites ops until they are legal.
//!
//! Patterns change the IR at once, and nothing is undone. Where types change, the IR stays well typed at each step,
//! since a cast stands between a converted op and its unconverted neighbours. Those that cancel go at the end.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Patterns, Rewriter, TypeConverter, reconcile_casts, signatures};
use crate::builtin::UnrealizedConversionCastOp as CastOp;
use crate::ir::{Diagnostic, Dialect, Ir, Op, OpKind, Result};
use crate::message;
use crate::traits::Terminator;

/// How often what an op becomes may need converting again, before the patterns are taken to go in a circle.
const MAX_STEPS: usize = 100;

type Test<'a> = Box<dyn Fn(Op, &Ir) -> bool + 'a>;

/// Rewrites each op that is not legal with the first pattern that matches, and then what that made.
///
/// What is said of an op counts before what is said of its dialect. Of the ops that nothing is said of,
/// [`Conversion::apply_partial`] converts those that a pattern matches, and [`Conversion::apply_full`] must convert
/// all. Nothing is undone on an error, so the IR is then half converted.
pub struct Conversion<'a> {
    patterns: Patterns<'a>,
    /// By slot.
    ops: FxHashMap<usize, Test<'a>>,
    dialects: FxHashMap<usize, bool>,
    types: Option<TypeConverter<'a>>,
    converts_signatures: bool,
    backwards: bool,
    terminators_first: bool,
}

impl std::fmt::Debug for Conversion<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Conversion").field("patterns", &self.patterns).finish_non_exhaustive()
    }
}

impl<'a> Conversion<'a> {
    /// A conversion by `patterns`, where no op is legal or illegal yet.
    pub fn new(patterns: Patterns<'a>) -> Self {
        Conversion {
            patterns,
            ops: FxHashMap::default(),
            dialects: FxHashMap::default(),
            types: None,
            converts_signatures: false,
            backwards: false,
            terminators_first: false,
        }
    }

    /// Leaves the ops of `D` alone.
    #[must_use]
    pub fn legal_dialect<D: Dialect>(mut self) -> Self {
        self.dialects.insert(D::def().slot.get(), true);
        self
    }

    /// Lets no op of `D` remain.
    #[must_use]
    pub fn illegal_dialect<D: Dialect>(mut self) -> Self {
        self.dialects.insert(D::def().slot.get(), false);
        self
    }

    /// Leaves each `O` alone.
    #[must_use]
    pub fn legal<O: OpKind>(self) -> Self {
        self.legal_if(|_: O, _| true)
    }

    /// Lets no `O` remain.
    #[must_use]
    pub fn illegal<O: OpKind>(self) -> Self {
        self.legal_if(|_: O, _| false)
    }

    /// Leaves an `O` alone if `test` holds for it, and lets no other remain.
    #[must_use]
    pub fn legal_if<O: OpKind>(mut self, test: impl Fn(O, &Ir) -> bool + 'a) -> Self {
        self.ops.insert(O::def().slot.get(), Box::new(move |op, ir| test(O::__wrap(op), ir)));
        self
    }

    /// Gives patterns their operands in the types that `types` converts them to. Casts join converted ops to
    /// the others, and those that cancel are removed at the end.
    #[must_use]
    pub fn types(self, types: TypeConverter<'a>) -> Self {
        Conversion { types: Some(types), ..self }
    }

    /// Also converts the types that functions, calls, returns, branches and region branches pass on, and those
    /// of the blocks that they pass them to. It knows these ops by their interfaces, whatever their legality.
    #[must_use]
    pub fn with_signatures(self) -> Self {
        Conversion { converts_signatures: true, ..self }
    }

    /// Goes from the last op to the first, still with each op before those in it. Patterns that split blocks
    /// need that to take linear time, since a split moves all the ops that follow.
    #[must_use]
    pub fn backwards(self) -> Self {
        Conversion { backwards: true, ..self }
    }

    /// Where a pattern moves a body into a new op that is converted in its turn, converts the body's terminator first. So
    /// that op ends as its own patterns expect.
    #[must_use]
    pub fn terminators_first(self) -> Self {
        Conversion { terminators_first: true, ..self }
    }

    /// Converts the ops within `root`.
    ///
    /// # Errors
    /// If a pattern fails, or an illegal op remains.
    pub fn apply_partial(&self, root: Op, ir: &mut Ir) -> Result {
        self.apply(root, ir, false).map_err(|error| error.in_context(ir))
    }

    /// Converts the ops within `root`.
    ///
    /// # Errors
    /// If a pattern fails, or an op remains that is not legal. That includes a cast between the old and new types.
    pub fn apply_full(&self, root: Op, ir: &mut Ir) -> Result {
        self.apply(root, ir, true).map_err(|error| error.in_context(ir))
    }

    fn apply(&self, root: Op, ir: &mut Ir, is_full: bool) -> Result {
        let casts = ir.with_journal(|ir| self.convert_all(root, ir))?;
        self.clean_up(casts, ir)?;
        let may_stay = |op: Op| self.legality(op, ir).unwrap_or(!is_full);
        match root.walk(ir).skip(1).find(|&op| !may_stay(op)) {
            Some(op) => Err(self.failure(op, ir)),
            None => Ok(()),
        }
    }

    /// Whether `op` is legal, if anything was said of it or its dialect.
    fn legality(&self, op: Op, ir: &Ir) -> Option<bool> {
        match op.def(ir).and_then(|def| self.ops.get(&def.slot.get())) {
            Some(test) => Some(test(op, ir)),
            None => self.dialects.get(&op.dialect(ir)?.slot.get()).copied(),
        }
    }

    /// Gives the casts that were made on the way.
    fn convert_all(&self, root: Op, ir: &mut Ir) -> Result<Vec<CastOp>> {
        // A stack of ops, each with the number of rewrites that led to it.
        let mut pending: Vec<(Op, usize)> = if self.backwards {
            root.walk_post_order(ir).map(|op| (op, 0)).collect()
        } else {
            root.walk(ir).map(|op| (op, 0)).collect::<Vec<_>>().into_iter().rev().collect()
        };
        let mut casts = Vec::new();
        while let Some((op, steps)) = pending.pop() {
            if op.is_erased(ir) {
                continue;
            }
            let first_new = ir.op_count();
            let is_open = op != root && op.block(ir).is_some() && self.legality(op, ir) != Some(true);
            let applied = if is_open { self.patterns.apply(op, ir, self.types.as_ref())? } else { None };
            match applied {
                Some(pattern) if steps == MAX_STEPS => return Err(circle(pattern, root, op, ir)),
                Some(_) if !op.is_erased(ir) => pending.push((op, steps + 1)),
                Some(_) => {}
                None => self.convert_signature(op, ir)?,
            }
            // Slots are never reused, so the ops past `first_new` are those that this step made.
            let mut made = ir.take_journal();
            made.retain(|op| op.index() >= first_new && !op.is_erased(ir));
            made.sort_unstable();
            made.dedup();
            casts.extend(made.iter().filter_map(|op| op.cast::<CastOp>(ir)));
            made.retain(|op| !op.is::<CastOp>(ir));
            pending.extend(self.in_stack_order(&made, ir).into_iter().map(|op| (op, steps + 1)));
            if self.terminators_first {
                pending.extend(self.foreign_terminators(&made, ir).into_iter().map(|op| (op, steps + 1)));
            }
        }
        Ok(casts)
    }

    /// The ops that end the blocks of those `parents` that are not legal, and are of another dialect.
    fn foreign_terminators(&self, parents: &[Op], ir: &Ir) -> Vec<Op> {
        let dialect = |op: Op| op.dialect(ir).map(std::ptr::from_ref);
        let mut found = Vec::new();
        for &parent in parents.iter().filter(|&&parent| self.legality(parent, ir) != Some(true)) {
            let ends = parent.blocks(ir).filter_map(|block| block.last_op(ir));
            found.extend(ends.filter(|&end| end.has::<Terminator>(ir) && dialect(end) != dialect(parent)));
        }
        found
    }

    /// Orders new ops so that each comes off the stack before those in it, whichever was created first.
    fn in_stack_order(&self, made: &[Op], ir: &Ir) -> Vec<Op> {
        let new: FxHashSet<Op> = made.iter().copied().collect();
        let with_depth = |&op: &Op| (op, op.ancestors(ir).take_while(|outer| new.contains(outer)).count());
        let mut ops: Vec<_> = made.iter().map(with_depth).collect();
        if !self.backwards {
            ops.reverse();
        }
        ops.sort_by_key(|&(_, depth)| std::cmp::Reverse(depth));
        ops.into_iter().map(|(op, _)| op).collect()
    }

    fn convert_signature(&self, op: Op, ir: &mut Ir) -> Result {
        let Some(types) = self.types.as_ref().filter(|_| self.converts_signatures) else { return Ok(()) };
        if !signatures::needs_conversion(op, ir, types) {
            return Ok(());
        }
        signatures::convert(op, &mut Rewriter::at(op, ir, Some(types))).map_err(|error| op.blame(ir, error))
    }

    fn clean_up(&self, mut casts: Vec<CastOp>, ir: &mut Ir) -> Result {
        let Some(types) = &self.types else { return Ok(()) };
        casts.retain(|cast| !cast.is_erased(ir));
        reconcile_casts(&casts, ir)?;
        for materialize in types.materializers.iter().flatten() {
            casts.retain(|cast| !cast.is_erased(ir));
            for &cast in &casts {
                let inputs = cast.inputs(ir).to_vec();
                let types = ir.types_of(cast.outputs(ir));
                if let Some(values) = materialize(&mut Rewriter::before(*cast, ir), &inputs, &types) {
                    cast.replace_with(ir, &values)?;
                }
            }
        }
        Ok(())
    }

    fn failure(&self, op: Op, ir: &Ir) -> Diagnostic {
        if let Some(cast) = op.cast::<CastOp>(ir) {
            let from = ir.types_of(cast.inputs(ir));
            let to = ir.types_of(cast.outputs(ir));
            let error = op.error(ir, message!("from {from} to {to} is still needed after the conversion"));
            return match cast.outputs(ir).iter().find_map(|output| output.users(ir).next()) {
                Some(user) => error.note_at(user.location(ir), message!("'{}' uses it", user.name(ir))),
                None => error,
            };
        }
        let tried: Vec<String> =
            self.patterns.candidates(op, ir).map(|pattern| format!("`{}`", pattern.name())).collect();
        let error = op.error(ir, "is still illegal after the conversion");
        if tried.is_empty() {
            error.note("there is no pattern for it")
        } else {
            error.note(message!("none of its patterns matched: {}", tried.join(", ")))
        }
    }
}

fn circle(pattern: &str, root: Op, op: Op, ir: &Ir) -> Diagnostic {
    let place = if op.is_erased(ir) { root } else { op };
    crate::error!("the conversion does not end: an op was rewritten {MAX_STEPS} times over, last by the pattern `{pattern}`")
        .at(place.location(ir))
}
