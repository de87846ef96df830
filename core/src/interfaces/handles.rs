//! Linear handles: values that are allocated once, defined once and consumed at most once.
//!
//! Fields declare their roles. The op that allocates a handle checks its whole life, by its uses; an op that takes one
//! checks only that it comes straight from such an op. Both read other ops, so they run in the verifier's last stage.

use rustc_hash::FxHashMap;

use super::{Effect, EffectKind, Resource};
use crate::ir::{
    Analyses, Analysis, Block, Definition, Diagnostic, FieldRef, Ir, Op, Result, Severity, Use, Value,
    ValueField,
};
use crate::{error, message};

/// What a field declares with `#[field(handle = …)]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HandleRole {
    /// The result is a new handle that stands for nothing yet.
    Allocates,
    /// The op gives the handle its meaning. On a result, it also allocates the handle.
    Defines,
    /// The op uses the handle up.
    Consumes,
}

impl HandleRole {
    pub(crate) fn of(field: &ValueField) -> Option<HandleRole> {
        field.marks.iter().find_map(|mark| mark.downcast_ref().copied())
    }

    pub(super) fn effect(&self) -> Effect {
        let kind = match self {
            HandleRole::Allocates => EffectKind::Allocate,
            HandleRole::Defines => EffectKind::Write,
            HandleRole::Consumes => EffectKind::Free,
        };
        Effect::new(kind, Resource::HANDLES)
    }
}

/// The role of the field among `fields` that holds the value at `index`.
fn role_at(
    op: Op,
    fields: &[ValueField],
    kind: fn(usize) -> FieldRef,
    index: usize,
    ir: &Ir,
) -> Option<HandleRole> {
    let mut end = 0;
    for (position, field) in fields.iter().enumerate() {
        end += op.field_values(ir, kind(position)).len();
        if index < end {
            return HandleRole::of(field);
        }
    }
    None
}

impl Use {
    /// What this operand does to the handle that it is, if its field declares that.
    pub fn handle_role(self, ir: &Ir) -> Option<HandleRole> {
        role_at(self.op, self.op.def(ir)?.operands, FieldRef::Operand, self.index, ir)
    }
}

impl Value {
    /// The use that defines this handle, where it is defined through an operand.
    pub fn handle_definition(self, ir: &Ir) -> Option<Use> {
        self.uses(ir).find(|each| each.handle_role(ir) == Some(HandleRole::Defines))
    }

    /// The use that consumes this handle.
    pub fn handle_consumer(self, ir: &Ir) -> Option<Use> {
        self.uses(ir).find(|each| each.handle_role(ir) == Some(HandleRole::Consumes))
    }

    fn handle_origin(self, ir: &Ir) -> Option<HandleRole> {
        let Definition::Result(op, index) = self.definition(ir) else { return None };
        role_at(op, op.def(ir)?.results, FieldRef::Result, index, ir)
            .filter(|&role| role != HandleRole::Consumes)
    }
}

/// Checks that the handles which `op` takes were allocated, and the whole life of those that it allocates.
pub(crate) fn verify_handles(op: Op, ir: &Ir, analyses: &mut Analyses) -> Result {
    let Some(def) = op.def(ir) else { return Ok(()) };
    for (index, field) in def.operands.iter().enumerate().filter(|(_, field)| HandleRole::of(field).is_some())
    {
        let mut handles = op.field_values(ir, FieldRef::Operand(index)).iter();
        if let Some(stray) = handles.find(|handle| handle.handle_origin(ir).is_none()) {
            let error =
                error!("operand '{}' must be a handle that comes straight from its allocation", field.name);
            return Err(error.note_at(stray.location(ir), "it is defined here"));
        }
    }
    let lives = op.results(ir).iter().map(|&handle| verify_life(op, handle, ir, analyses));
    Diagnostic::all(lives.filter_map(|life| Some(op.blame(ir, life.err()?))))
}

fn verify_life(allocator: Op, handle: Value, ir: &Ir, analyses: &mut Analyses) -> Result {
    let Some(origin) = handle.handle_origin(ir) else { return Ok(()) };
    let mut definers = Vec::new();
    let mut consumers = Vec::new();
    let mut others = Vec::new();
    for each in handle.uses(ir) {
        match each.handle_role(ir) {
            Some(HandleRole::Defines) => definers.push(each.op),
            Some(HandleRole::Consumes) => consumers.push(each.op),
            _ => others.push(each.op),
        }
    }
    definers.extend((origin == HandleRole::Defines).then_some(allocator));
    let fail = |problem: &'static str, groups: &[(&[Op], &'static str)]| {
        // Uses come newest first.
        let notes = groups.iter().flat_map(|&(ops, what)| ops.iter().rev().map(move |op| (op, what)));
        let error = error!("gives a handle that {problem}");
        Err(notes.fold(error, |error, (op, what)| {
            error.note_at(op.location(ir), message!("{what} by '{}'", op.name(ir)))
        }))
    };
    let both = [(definers.as_slice(), "defined"), (consumers.as_slice(), "consumed")];
    match (definers.as_slice(), consumers.as_slice()) {
        _ if !others.is_empty() => {
            fail("is used by an op that neither defines nor consumes it", &[(&others, "used")])
        }
        ([_, _, ..], _) => fail("is defined more than once", &both[..1]),
        (_, [_, _, ..]) => fail("is consumed more than once", &both[1..]),
        ([], []) => {
            Err(Diagnostic::new(Severity::Warning, "gives a handle that is never defined or consumed"))
        }
        ([], [_]) => fail("is consumed but never defined", &both),
        (&[definer], &[consumer]) if definer.contains(ir, consumer) => {
            fail("is consumed within the op that defines it", &both)
        }
        (&[definer], &[consumer]) if !comes_first(definer, consumer, ir, analyses) => {
            fail("is consumed before it is defined", &both)
        }
        _ => Ok(()),
    }
}

/// The position of each block among all blocks of an op.
struct BlockOrder(FxHashMap<Block, usize>);

impl Analysis for BlockOrder {
    fn compute(op: Op, ir: &Ir) -> BlockOrder {
        BlockOrder(op.blocks(ir).zip(0..).collect())
    }
}

/// Whether `a` starts before `b` in the text.
fn comes_first(a: Op, b: Op, ir: &Ir, analyses: &mut Analyses) -> bool {
    let path = |op: Op| std::iter::once(op).chain(op.ancestors(ir)).collect::<Vec<_>>();
    let path_a = path(a);
    let path_b = path(b);
    // From the root inwards, the first two ops that differ have one parent.
    let Some((a, b)) = path_a.iter().rev().zip(path_b.iter().rev()).find(|(a, b)| a != b) else {
        return path_a.len() < path_b.len();
    };
    match (a.block(ir), b.block(ir), a.parent(ir)) {
        (Some(first), Some(second), Some(parent)) if first != second => {
            let order = analyses.get::<BlockOrder>(parent, ir);
            order.0.get(&first) < order.0.get(&second)
        }
        _ => a.is_before(ir, *b),
    }
}
