//! The instructions that take aggregates and vectors apart and put them together. Most only choose among lanes.

use odessa::prelude::*;

use super::Body;
use crate::llvm::jit::emit::Number;

impl Body<'_, '_> {
    pub(super) fn rearrange(&self, op: Op, name: &str) -> Result<Vec<Number>> {
        let (code, fields) = (self.code, self.fields(op));
        let values = op.operands(self.ir);
        let member = || self.env.shapes.lanes_at(values[0].ty(self.ir), &fields.integers("position"));
        Ok(match (name, &self.all_lanes(values)?[..]) {
            // Nothing here is ever poison.
            ("freeze", [value]) => value.to_vec(),
            ("bitcast", [value]) => code.repack(value, &self.result_lanes(op)?),
            ("extractvalue", [whole]) => whole[member()?].to_vec(),
            ("insertvalue", [whole, new]) => {
                let mut lanes = whole.to_vec();
                lanes.splice(member()?, new.iter().copied());
                lanes
            }
            ("extractelement", [vector, _]) => {
                let mut chosen = vector[0];
                for (position, &lane) in vector.iter().enumerate().skip(1) {
                    chosen = self.if_index_is(values[1], position, lane, chosen)?;
                }
                vec![chosen]
            }
            ("insertelement", [vector, new, _]) => {
                let replace = |(position, &old)| self.if_index_is(values[2], position, new[0], old);
                vector.iter().enumerate().map(replace).collect::<Result<_>>()?
            }
            ("shufflevector", [first, second]) => {
                let both = [&first[..], second].concat();
                // A negative position stands for any value.
                let at = |position: i64| both.get(position as usize).copied().unwrap_or(both[0]);
                fields.integers("mask").into_iter().map(at).collect()
            }
            _ => bail!("can't be compiled with these operands"),
        })
    }

    fn if_index_is(&self, index: Value, position: usize, yes: Number, no: Number) -> Result<Number> {
        let code = self.code;
        if let Some(index) = self.known(index) {
            return Ok(if index == position as u64 { yes } else { no });
        }
        let index = code.resize(self.number(index)?, 64);
        Ok(code.select(code.equal(index, code.word(position as u64)), yes, no))
    }
}
