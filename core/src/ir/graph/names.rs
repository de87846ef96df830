//! The names that a text or a front end has given to values and blocks.
//!
//! They mean nothing to the IR, need not be unique, and are only printed on request. They lie in maps beside the arenas,
//! so IR without names pays one test of emptiness where they would be handed on.

use rustc_hash::FxHashMap;

use super::{Block, Ir, Value};
use crate::ir::Name;

#[derive(Clone, Default)]
pub(super) struct GivenNames {
    pub values: FxHashMap<Value, Name>,
    pub blocks: FxHashMap<Block, Name>,
}

impl GivenNames {
    /// Adds the names of `other`, whose values and blocks have got the handles that `value` and `block` give.
    pub fn take_over(
        &mut self,
        other: &GivenNames,
        value: impl Fn(Value) -> Value,
        block: impl Fn(Block) -> Block,
    ) {
        self.values.extend(other.values.iter().map(|(&old, &name)| (value(old), name)));
        self.blocks.extend(other.blocks.iter().map(|(&old, &name)| (block(old), name)));
    }
}

/// Names.
impl Value {
    /// The name that it was read with or was given, without its `%`.
    pub fn given_name(self, ir: &Ir) -> Option<&str> {
        ir.names.values.get(&self).map(|name| name.text(ir).as_str())
    }

    /// Names it, for when it is printed with `keep_names`. The name is mended there if it is not valid, and numbered if
    /// it is taken. A copy gets it too, and so does a replacement that has none.
    pub fn set_given_name(self, ir: &mut Ir, name: &str) {
        ir.value_data(self);
        let name = Name::new(ir, name);
        ir.names.values.insert(self, name);
    }

    /// Gives its name to `heir`, unless that has one.
    #[inline]
    pub(super) fn hand_name_to(self, ir: &mut Ir, heir: Value) {
        if let Some(&name) = ir.names.values.get(&self) {
            ir.names.values.entry(heir).or_insert(name);
        }
    }

    /// The same for a value that replaces it. A later result is left alone, as it may share the name of the first.
    #[inline]
    pub(super) fn hand_name_to_replacement(self, ir: &mut Ir, new: Value) {
        if !ir.names.values.is_empty() && new.defining_op(ir).is_none_or(|op| op.results(ir)[0] == new) {
            self.hand_name_to(ir, new);
        }
    }
}

/// Names.
impl Block {
    /// The name that it was read with or was given, without its `^`.
    pub fn given_name(self, ir: &Ir) -> Option<&str> {
        ir.names.blocks.get(&self).map(|name| name.text(ir).as_str())
    }

    /// Names it, as [`Value::set_given_name`] does a value.
    pub fn set_given_name(self, ir: &mut Ir, name: &str) {
        ir.block_data(self);
        let name = Name::new(ir, name);
        ir.names.blocks.insert(self, name);
    }

    /// Gives its name and those of its arguments to its `copy`.
    pub(super) fn hand_names_to(self, ir: &mut Ir, copy: Block) {
        if let Some(&name) = ir.names.blocks.get(&self) {
            ir.names.blocks.insert(copy, name);
        }
        for index in 0..self.arguments(ir).len() {
            self.arguments(ir)[index].hand_name_to(ir, copy.arguments(ir)[index]);
        }
    }
}
