//! Folding by an op's own folder and by its traits.

use crate::interfaces::{Cast, FoldResult, Folded};
use crate::ir::{Attribute, Ir, Op, Value};
use crate::text::Limits;
use crate::traits::{Idempotent, Involution};

/// What `op` folds to, given the `constants` among its operands. A fold to one of its own results, which a cycle
/// in a graph region can give, to a value of another type, or to a constant too wide to be read back, counts as none.
pub(crate) fn fold_with_traits(op: Op, ir: &Ir, constants: &[Option<Attribute>]) -> Option<Folded> {
    let is_usable = |folded: &Folded| {
        !folded.is_empty()
            && folded.iter().zip(op.result_types(ir)).all(|(folded, ty)| match *folded {
                FoldResult::Value(value) => value.ty(ir) == ty && value.defining_op(ir) != Some(op),
                FoldResult::Constant(_) => {
                    ty.element_type_or_self(ir).int_width(ir) <= Some(Limits::default().integer_width)
                }
            })
    };
    op.fold(ir, constants).filter(is_usable).or_else(|| by_traits(op, ir).filter(is_usable))
}

fn by_traits(op: Op, ir: &Ir) -> Option<Folded> {
    let operands = op.operands(ir);
    if op.has::<dyn Cast>(ir) && op.operand_types(ir).eq(op.result_types(ir)) {
        return Some(operands.to_vec().into());
    }
    // With other attributes, or with its operand in another field, it is another function.
    let only_operand_of_twin = |value: Value| {
        let inner = value.defining_op(ir)?;
        let is_twin = inner.def(ir).map(std::ptr::from_ref) == op.def(ir).map(std::ptr::from_ref)
            && inner.inherent_slots(ir) == op.inherent_slots(ir)
            && inner.segments(ir) == op.segments(ir);
        if let (true, &[operand]) = (is_twin, inner.operands(ir)) { Some(operand) } else { None }
    };
    // Unverified IR may have other counts than the traits ask for.
    if op.results(ir).len() != 1 {
        return None;
    }
    match *operands {
        [a, b] if a == b && op.has::<Idempotent>(ir) => Some(a.into()),
        [a] if op.has::<Idempotent>(ir) => only_operand_of_twin(a).map(|_| a.into()),
        [a] if op.has::<Involution>(ir) => only_operand_of_twin(a).map(Folded::from),
        _ => None,
    }
}

/// Whether a `Commutative` op is still valid with `operands`, which are its own in another order. Its fields may differ
/// in their constraints, and its results may take their types from one of them.
pub(super) fn may_reorder(op: Op, operands: &[Value], ir: &Ir) -> bool {
    if operands.iter().map(|value| value.ty(ir)).eq(op.operand_types(ir)) {
        return true;
    }
    let def = op.parts(ir).def();
    let has_type_rules = def.infer.is_some()
        || !def.relations.is_empty()
        || def.verifiers.any()
        || def.traits().iter().any(|entry| entry.verifiers.any());
    if has_type_rules {
        return false;
    }
    let Some(parts) = op.parts(ir).with_operands(operands) else { return false };
    def.operands.iter().enumerate().all(|(index, field)| {
        parts.operands(index).iter().all(|value| (field.constraint.accepts)(ir, value.ty(ir)))
    })
}
