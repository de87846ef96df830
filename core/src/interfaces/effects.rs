//! Side effects and speculation: what decides whether an op may be removed, merged or moved.
//!
//! An op that says nothing may do anything. It says something by a trait, by a mark on a field, or by an interface,
//! and its effects are then all of those together.

use smallvec::SmallVec;

use super::{HandleRole, Symbol};
use crate::interface;
use crate::ir::registry::OpInfo;
use crate::ir::{FieldRef, Ir, Op, Trait, Value};
use crate::traits::{
    AlwaysSpeculatable, NoMemoryEffect, RecursiveMemoryEffects, RecursivelySpeculatable, Terminator,
};

/// What an effect does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectKind {
    /// It brings a part of the resource into being.
    Allocate,
    /// It ends such a part.
    Free,
    /// It depends on the resource's state.
    Read,
    /// It changes that state.
    Write,
}

/// Something that has state, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resource(pub &'static str);

impl Resource {
    /// Memory in general.
    pub const MEMORY: Resource = Resource("memory");
    /// What is freed at the end of the nearest automatic allocation scope.
    pub const STACK: Resource = Resource("stack");
    /// Linear handles.
    pub const HANDLES: Resource = Resource("handles");
}

/// One side effect of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// What it does.
    pub kind: EffectKind,
    /// What it does that to.
    pub resource: Resource,
    /// The value that names the part concerned, if one does.
    pub value: Option<Value>,
}

impl Effect {
    /// An effect on any part of `resource`.
    pub const fn new(kind: EffectKind, resource: Resource) -> Effect {
        Effect { kind, resource, value: None }
    }

    /// The same effect, on the part that `value` names.
    #[must_use]
    pub const fn on(self, value: Value) -> Effect {
        Effect { value: Some(value), ..self }
    }
}

/// An op with effects that its fields can't declare.
#[interface]
pub trait MemoryEffects {
    /// Its effects, besides those of its fields.
    fn memory_effects(&self, ir: &Ir) -> Vec<Effect>;
}

/// Whether an op may run where it would not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speculatability {
    /// It may have undefined behaviour, or never end.
    No,
    /// It may.
    Yes,
    /// It may if all ops in its regions may.
    IfNestedAre,
}

/// An op that is speculatable for some operands only.
#[interface]
pub trait ConditionallySpeculatable {
    /// Whether this one is.
    fn speculatability(&self, ir: &Ir) -> Speculatability;
}

/// Whether the definition alone tells that an op has no effect. Most do, and to ask no further saves 5 % of a run of `cse`.
#[inline]
fn is_plainly_effect_free(info: &OpInfo) -> bool {
    let has = |def| info.traits.get(def).is_some();
    has(NoMemoryEffect::def())
        && !has(RecursiveMemoryEffects::def())
        && !has(<dyn MemoryEffects>::def())
        && !info.has_marks
}

impl Op {
    /// Its effects, without those of nested ops; `None` if it does not say, and so may do anything.
    pub fn effects(self, ir: &Ir) -> Option<impl Iterator<Item = Effect> + use<>> {
        let def = self.def(ir)?;
        let mut known = self.has::<NoMemoryEffect>(ir) || self.has::<RecursiveMemoryEffects>(ir);
        let mut effects = SmallVec::<[Effect; 1]>::new();
        let operands =
            def.operands.iter().enumerate().map(|(index, field)| (FieldRef::Operand(index), field));
        let results = def.results.iter().enumerate().map(|(index, field)| (FieldRef::Result(index), field));
        for (at, field) in operands.chain(results) {
            for mark in field.marks {
                let declared = mark.downcast_ref::<Effect>().copied();
                let Some(effect) = declared.or_else(|| mark.downcast_ref().map(HandleRole::effect)) else {
                    continue;
                };
                // A role says nothing of what the op's regions do.
                known |= declared.is_some() || def.regions.is_empty();
                effects.extend(self.field_values(ir, at).iter().map(|&value| effect.on(value)));
            }
        }
        if let Some(op) = self.interface::<dyn MemoryEffects>(ir) {
            known = true;
            effects.extend(op.memory_effects(ir));
        }
        known.then(|| effects.into_iter())
    }

    /// Whether `test` holds for all its effects and for those that it takes from nested ops, each with the op
    /// that has it. An unknown effect fails.
    pub fn all_effects(self, ir: &Ir, mut test: impl FnMut(Op, Effect) -> bool) -> bool {
        self.walk_if(ir, |op| op.has::<RecursiveMemoryEffects>(ir))
            .all(|op| op.effects(ir).is_some_and(|mut effects| effects.all(|effect| test(op, effect))))
    }

    /// Whether it is known not to touch memory.
    pub fn is_effect_free(self, ir: &Ir) -> bool {
        self.info(ir).is_some_and(is_plainly_effect_free) || self.all_effects(ir, |_, _| false)
    }

    /// Whether it may run where it would not have: it has no undefined behaviour, and ends.
    pub fn is_speculatable(self, ir: &Ir) -> bool {
        self.walk_if(ir, |op| op.own_speculatability(ir) == Speculatability::IfNestedAre)
            .all(|op| op.own_speculatability(ir) != Speculatability::No)
    }

    /// Whether it could be erased if its results were unused: it only reads, or works on what it allocates.
    pub fn is_removable(self, ir: &Ir) -> bool {
        let allocates = |op: Op, value| {
            let mut effects = op.effects(ir).into_iter().flatten();
            effects.any(|effect| effect.kind == EffectKind::Allocate && effect.value == Some(value))
        };
        !self.has::<Terminator>(ir)
            && !self.has::<dyn Symbol>(ir)
            && self.all_effects(ir, |op, effect| {
                effect.kind == EffectKind::Read
                    || effect
                        .value
                        .is_some_and(|value| value.defining_op(ir) == Some(op) && allocates(op, value))
            })
    }

    fn own_speculatability(self, ir: &Ir) -> Speculatability {
        match self.interface::<dyn ConditionallySpeculatable>(ir) {
            Some(op) => op.speculatability(ir),
            None if self.has::<RecursivelySpeculatable>(ir) => Speculatability::IfNestedAre,
            None if self.has::<AlwaysSpeculatable>(ir) => Speculatability::Yes,
            None => Speculatability::No,
        }
    }
}
