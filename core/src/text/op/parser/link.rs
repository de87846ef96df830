//! Linking the names of a draft with those of the text before it. `ahead.rs` tells the protocol.
//!
//! Each error here is one that a single thread would have met too, but maybe not first, so it is never shown.

use super::scopes::Key;
use super::{OpParser, UnresolvedOperand, ValueGroup};
use crate::ensure;
use crate::ir::{Block, Result, Shift, Value};

/// The names that a piece of a region has, with handles of the draft's own `Ir`.
pub(super) struct DraftNames {
    /// What it uses and does not define, each with its stand-in.
    used: Vec<(UnresolvedOperand, Value)>,
    /// What it defines for the rest of the region.
    defined: Vec<(Key, ValueGroup)>,
    /// What the regions within it define. Those are out of scope again, but must have hidden no other.
    nested: Vec<(Key, ValueGroup)>,
    /// Those that it has no label for are stand-ins.
    blocks: Vec<(Key, Block)>,
}

impl OpParser<'_> {
    /// Takes what a helper has gathered, which leaves it with no name.
    pub(super) fn take_names(&mut self) -> DraftNames {
        let defined = self.values.entries.clone();
        self.values.truncate(0);
        DraftNames {
            used: self.pending.drain().map(|(_, (stand_in, first_use))| (first_use, stand_in)).collect(),
            defined,
            nested: self.nested_names.take().unwrap_or_default(),
            blocks: self.blocks.pop().map(|scope| scope.entries).unwrap_or_default(),
        }
    }

    pub(super) fn link(&mut self, names: DraftNames, shift: Shift) -> Result {
        // Between the functions of a module there are no names, and theirs need no look.
        if !self.values.entries.is_empty() || !self.pending.is_empty() {
            for (key, group) in names.nested {
                ensure!(!self.is_taken(key, group), "a name is taken");
            }
        }
        for (operand, stand_in) in names.used {
            let stand_in = shift.value(stand_in);
            let real = self.resolve(operand, stand_in.ty(self.ir))?;
            stand_in.give_way_to(self.ir, real);
        }
        for (key, group) in names.defined {
            self.define_key(key, ValueGroup { first: shift.value(group.first), ..group })?;
        }
        for (key, block) in names.blocks {
            self.link_block(key, shift.block(block))?;
        }
        Ok(())
    }

    fn is_taken(&self, key: Key, group: ValueGroup) -> bool {
        let is_awaited = || {
            let name = self.spelling_at(key.position);
            (0..group.count).any(|number| self.pending.contains_key(&(name, number)))
        };
        self.values.get(key).is_some() || (!self.pending.is_empty() && is_awaited())
    }

    fn link_block(&mut self, key: Key, drafted: Block) -> Result {
        let Some(scope) = self.blocks.last_mut() else { return Ok(()) };
        let entry = scope.get_or_add(key, || drafted);
        let (_, known) = *entry;
        if known == drafted {
            return Ok(());
        }
        if drafted.region(self.ir).is_none() {
            drafted.give_way_to(self.ir, known);
            return Ok(());
        }
        ensure!(known.region(self.ir).is_none(), "a block is defined twice");
        known.give_way_to(self.ir, drafted);
        *entry = (key, drafted);
        Ok(())
    }
}
