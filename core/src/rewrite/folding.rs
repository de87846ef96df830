//! Folding by an op's own folder and by its traits.

use crate::interfaces::{Cast, FoldResult, Folded};
use crate::ir::{Attribute, Ir, Op};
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
    // With other attributes, it is another function.
    let twin = |inner: &Op| {
        inner.def(ir).map(std::ptr::from_ref) == op.def(ir).map(std::ptr::from_ref)
            && inner.inherent_slots(ir) == op.inherent_slots(ir)
    };
    match *operands {
        [a, b] if a == b && op.has::<Idempotent>(ir) => Some(a.into()),
        [a] if op.has::<Idempotent>(ir) => a.defining_op(ir).filter(twin).map(|_| a.into()),
        [a] if op.has::<Involution>(ir) => Some(a.defining_op(ir).filter(twin)?.operands(ir)[0].into()),
        _ => None,
    }
}
