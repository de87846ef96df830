//! Structural equality.

use std::hash::{Hash, Hasher};

use super::{Ir, Mapping, Op};
use crate::support::sort;

impl Op {
    /// Whether the two are the same but for locations: they compute the same from the same outside values.
    pub fn is_equivalent(self, ir: &Ir, other: Op) -> bool {
        self.is_equivalent_by(ir, other, |_| false)
    }

    /// Like [`Op::is_equivalent`], where the order of operands does not count in ops that `commute`.
    pub(crate) fn is_equivalent_by(self, ir: &Ir, other: Op, commute: impl Fn(Op) -> bool) -> bool {
        let mut mapping = Mapping::default();
        if !self.regions(ir).is_empty() || self.operands(ir).iter().any(|v| v.defining_op(ir) == Some(self)) {
            let paired =
                self.walk(ir).zip(other.walk(ir)).all(|(a, b)| pair_definitions(ir, a, b, &mut mapping));
            if !paired {
                return false;
            }
        }
        let agree = |(a, b): (Op, Op)| {
            a.has_same_header(ir, b)
                && same_operands(ir, a, b, &mapping, commute(a))
                && a.successors(ir)
                    .iter()
                    .map(|&block| mapping.block(block))
                    .eq(b.successors(ir).iter().copied())
        };
        if self.regions(ir).is_empty() {
            agree((self, other))
        } else {
            self.walk(ir).zip(other.walk(ir)).all(agree)
        }
    }

    /// Hashes the kind, the attributes and the result types.
    pub(crate) fn hash_header(self, ir: &Ir, state: &mut impl Hasher) {
        ir.op_data(self).kind.hash(state);
        self.inherent_slots(ir).iter().for_each(|attr| attr.hash(state));
        self.discardable_attrs(ir).iter().for_each(|attr| attr.hash(state));
        self.result_types(ir).for_each(|ty| ty.hash(state));
    }

    fn has_same_header(self, ir: &Ir, other: Op) -> bool {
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
    mapped.clone().eq(b.operands(ir).iter().copied())
        || any_order && {
            let (mut a, mut b) = (mapped.collect::<Vec<_>>(), b.operands(ir).to_vec());
            sort::by(&mut a, Ord::cmp);
            sort::by(&mut b, Ord::cmp);
            a == b
        }
}
