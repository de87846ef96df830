//! Structural equality.
//!
//! A first walk over both ops pairs the values and blocks that they define. A second compares op by op, with the
//! operands of one seen through that pairing.

use std::hash::{Hash, Hasher};

use super::{Ir, Mapping, Op, Value};

impl Op {
    /// Whether the two are the same but for locations: they compute the same from the same outside values.
    pub fn is_equivalent(self, ir: &Ir, other: Op) -> bool {
        self.is_equivalent_by(ir, other, |_| false)
    }

    /// Like [`Op::is_equivalent`], where the order of operands does not count in ops that `commute`.
    pub(crate) fn is_equivalent_by(self, ir: &Ir, other: Op, commute: impl Fn(Op) -> bool) -> bool {
        let mut mapping = Mapping::default();
        let agree = |a: Op, b: Op, mapping: &Mapping| {
            let successors = a.successors(ir).iter().map(|&block| mapping.block(block));
            a.has_same_header(ir, b)
                && same_operands(ir, a, b, mapping, commute(a))
                && successors.eq(b.successors(ir).iter().copied())
        };
        let uses_itself = || self.operands(ir).iter().any(|value| value.defining_op(ir) == Some(self));
        if self.regions(ir).is_empty() && !uses_itself() {
            return agree(self, other, &mapping);
        }
        let mut pairs = self.walk(ir).zip(other.walk(ir));
        pairs.clone().all(|(a, b)| pair_definitions(ir, a, b, &mut mapping))
            && pairs.all(|(a, b)| agree(a, b, &mapping))
    }

    /// Hashes the kind, the attributes and the result types.
    pub(crate) fn hash_header(self, ir: &Ir, state: &mut impl Hasher) {
        ir.op_data(self).kind.hash(state);
        self.inherent_slots(ir).iter().for_each(|attr| attr.hash(state));
        self.discardable_attrs(ir).iter().for_each(|attr| attr.hash(state));
        self.result_types(ir).for_each(|ty| ty.hash(state));
    }

    pub(crate) fn has_same_header(self, ir: &Ir, other: Op) -> bool {
        ir.op_data(self).kind == ir.op_data(other).kind
            && self.inherent_slots(ir) == other.inherent_slots(ir)
            && self.discardable_attrs(ir) == other.discardable_attrs(ir)
            // Mostly empty, and `memcmp` is slow on a pointer that dangles.
            && self.segments(ir).iter().eq(other.segments(ir))
            && self.regions(ir).len() == other.regions(ir).len()
            && self.result_types(ir).eq(other.result_types(ir))
    }
}

/// Pairs what `a` and `b` define directly, if their regions have the same outline.
fn pair_definitions(ir: &Ir, a: Op, b: Op, mapping: &mut Mapping) -> bool {
    mapping.pair_values(a.results(ir), b.results(ir));
    a.regions(ir).iter().zip(b.regions(ir)).all(|(a, b)| {
        a.blocks(ir).count() == b.blocks(ir).count()
            && a.blocks(ir).zip(b.blocks(ir)).all(|(a, b)| {
                mapping.pair_blocks(ir, a, b);
                a.argument_types(ir).eq(b.argument_types(ir)) && a.ops(ir).count() == b.ops(ir).count()
            })
    })
}

fn same_operands(ir: &Ir, a: Op, b: Op, mapping: &Mapping, any_order: bool) -> bool {
    let mapped = a.operands(ir).iter().map(|&value| mapping.value(value));
    if mapped.clone().eq(b.operands(ir).iter().copied()) {
        return true;
    }
    any_order && sorted(mapped.collect()) == sorted(b.operands(ir).to_vec())
}

fn sorted(mut values: Vec<Value>) -> Vec<Value> {
    values.sort_unstable();
    values
}
