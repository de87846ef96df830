//! Addresses, loads and stores.

use odessa::prelude::*;

use super::{Body, each_lane};
use crate::llvm::jit::emit::Number;
use crate::llvm::{AtomicOrdering, GepOp};
use crate::shared::integers::Sign;

impl Body<'_, '_> {
    pub(super) fn element_address(&self, op: Op) -> Result<Vec<Number>> {
        let code = self.code;
        let Some(gep) = op.cast::<GepOp>(self.ir) else { bail!("is no address computation") };
        let displacement = self.env.displacement(gep)?;
        // The operands are the base and then the scaled indices.
        let addresses = each_lane(&self.all_lanes(op.operands(self.ir))?, |numbers| {
            let mut address = numbers[0];
            for (&index, &(_, stride)) in numbers[1..].iter().zip(&displacement.scaled) {
                address =
                    code.add(address, code.mul(code.resize_as(index, 64, Sign::Signed), code.word(stride)));
            }
            Ok(if displacement.fixed == 0 {
                address
            } else {
                code.add(address, code.word(displacement.fixed))
            })
        })?;
        Ok(addresses)
    }

    /// `name` is `load` or `store`.
    pub(super) fn access(&self, op: Op, name: &str) -> Result<Vec<Number>> {
        let (code, fields) = (self.code, self.fields(op));
        if fields
            .read::<AtomicOrdering>("ordering")
            .is_some_and(|ordering| ordering != AtomicOrdering::NotAtomic)
        {
            return self.atomic(op, name);
        }
        let access = || match *op.operands(self.ir) {
            [pointer] => {
                Ok(code.load_value(&*self.env.shapes.of(self.result_type(op)?)?, self.number(pointer)?))
            }
            [value, pointer] => {
                let shape = self.env.shapes.of(value.ty(self.ir))?;
                code.store_value(&shape, &self.lanes(value)?, self.number(pointer)?);
                Ok(Vec::new())
            }
            _ => bail!("can't be compiled with these operands"),
        };
        if fields.is_set("volatile_") { code.volatile(access) } else { access() }
    }
}
