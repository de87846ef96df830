//! An op's inherent attributes as the text has them: sorted by name, segment sizes among them.
//!
//! Each op's list is made when it is first needed, which keeps start-up short.

use std::sync::{LazyLock, OnceLock};

use crate::ir::registry::{Layout, OpInfo, Registry};
use crate::ir::{Arity, Inherent, OPERAND_SEGMENTS, RESULT_SEGMENTS};

pub(super) type Property = (&'static str, Inherent);

pub(super) fn properties(info: &'static OpInfo) -> &'static [Property] {
    static BY_SLOT: LazyLock<Vec<OnceLock<Vec<Property>>>> =
        LazyLock::new(|| Registry::global().ops.iter().map(|_| OnceLock::new()).collect());
    BY_SLOT[info.def.slot.get()].get_or_init(|| {
        let fields =
            info.def.attrs.iter().enumerate().map(|(index, field)| (field.name, Inherent::Field(index)));
        let lists = info.def.operands.iter().enumerate().filter_map(|(index, field)| match field.arity {
            Arity::Nested(name) => Some((name, Inherent::ListLengths(index))),
            _ => None,
        });
        let operands = (info.operand_layout == Layout::Segmented)
            .then_some((OPERAND_SEGMENTS, Inherent::OperandSegments));
        let results =
            (info.result_layout == Layout::Segmented).then_some((RESULT_SEGMENTS, Inherent::ResultSegments));
        let mut all: Vec<Property> = fields.chain(lists).chain(operands).chain(results).collect();
        all.sort_by_key(|&(name, _)| name);
        all
    })
}
