//! The instructions that end a block.

use cranelift_codegen::ir as clif;
use odessa::interfaces::Branch;
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::Body;
use crate::llvm::jit::constants::{bits_of, block_address};
use crate::llvm::jit::emit::Number;
use crate::llvm::jit::shapes::Lane;
use crate::llvm::jit::unsupported;
use crate::llvm::{BlockTagAttr, SwitchOp};

impl Body<'_, '_> {
    pub(super) fn terminator(&self, op: Op, name: &str) -> Result {
        let (ir, code) = (self.ir, self.code);
        let subject = op.operands(ir).first().copied();
        match (name, subject) {
            ("return", _) => {
                let result = subject.map(|value| self.lanes(value)).transpose()?.unwrap_or_default();
                self.restore_stack(code.zero(Lane::WORD));
                self.convention.give_back(code, &result, self.result_pointer);
            }
            ("unreachable", _) => code.trap(),
            ("br", _) => code.jump(self.successor(op, 0), &self.passed(op, 0)?),
            ("cond_br", Some(condition)) => code.branch(
                self.number(condition)?,
                (self.successor(op, 0), &self.passed(op, 0)?),
                (self.successor(op, 1), &self.passed(op, 1)?),
            ),
            ("switch", Some(key)) => {
                let values = op.cast::<SwitchOp>(ir).into_iter().flat_map(|switch| switch.cases(ir));
                let cases = values.map(|value| bits_of(&value.into())).zip(1..);
                self.dispatch(op, self.number(key)?, cases.collect())?;
            }
            ("indirectbr", Some(address)) => {
                let mut cases = Vec::new();
                for (index, block) in op.successors(ir).iter().enumerate() {
                    let tags = block.ops(ir).filter_map(|op| self.fields(op).get::<BlockTagAttr>("tag"));
                    cases.extend(tags.map(|tag| (block_address(tag.id).into(), index)));
                }
                self.dispatch(op, self.number(address)?, cases)?;
            }
            ("invoke" | "resume", _) => return Err(unsupported("exceptions")),
            _ => bail!("can't be compiled as the end of a block"),
        }
        Ok(())
    }

    fn successor(&self, op: Op, index: usize) -> clif::Block {
        self.blocks[&op.successors(self.ir)[index]]
    }

    /// The lanes of all that `op` passes to its successor `index`.
    fn passed(&self, op: Op, index: usize) -> Result<Vec<Number>> {
        let Some(branch) = op.interface::<dyn Branch>(self.ir) else { bail!("is no branch") };
        Ok(self.all_lanes(branch.successor_operands(self.ir, index))?.concat())
    }

    /// Goes to the successor that `cases` has for the value of `key`, or else to the first one.
    fn dispatch(&self, op: Op, key: Number, cases: Vec<(u128, usize)>) -> Result {
        let (ir, code) = (self.ir, self.code);
        let Some(branch) = op.interface::<dyn Branch>(ir).filter(|_| !op.successors(ir).is_empty()) else {
            code.trap();
            return Ok(());
        };
        // A jump table passes no arguments, so a block of its own passes them. Equal edges share one.
        let mut detours = FxHashMap::default();
        let mut pending = Vec::new();
        let mut destination = |index: usize| match branch.successor_operands(ir, index) {
            [] => self.successor(op, index),
            operands => *detours.entry((op.successors(ir)[index], operands)).or_insert_with(|| {
                let detour = code.new_block();
                pending.push((detour, index));
                detour
            }),
        };
        let cases: Vec<_> = cases.into_iter().map(|(value, index)| (value, destination(index))).collect();
        code.switch(key, &cases, destination(0));
        for (detour, index) in pending {
            code.enter(detour);
            code.jump(self.successor(op, index), &self.passed(op, index)?);
        }
        Ok(())
    }
}
