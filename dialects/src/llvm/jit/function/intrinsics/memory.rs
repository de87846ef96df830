//! The intrinsics that copy, fill, load and store.

use odessa::prelude::*;

use super::Use;
use crate::llvm::jit::emit::{Number, pieces};
use crate::llvm::jit::function::Body;
use crate::llvm::jit::shapes::Lane;
use crate::llvm::jit::unsupported;
use crate::shared::integers::Sign;

/// Up to this many bytes are copied or filled without a call.
const MAX_INLINE_BYTES: u64 = 64;

impl Body<'_, '_> {
    pub(super) fn memory_intrinsic(&self, call: &Use<'_>) -> Result<Vec<Number>> {
        let code = self.code;
        let has_pointers_and_counts =
            || call.operands.iter().all(|lanes| matches!(**lanes, [x] if x.lane.is_int()));
        match (call.name.trim_end_matches(".inline"), &call.operands[..]) {
            (name @ ("memcpy" | "memmove" | "memset"), [target, source, ..]) if has_pointers_and_counts() => {
                self.write_block(call, name, target[0], source[0])?;
                Ok(Vec::new())
            }
            ("load.relative", [table, offset]) if has_pointers_and_counts() => {
                let word = |x| code.resize_as(x, 64, Sign::Signed);
                let entry = code.load(Lane::INT, code.add(table[0], word(offset[0])), 0);
                Ok(vec![code.add(table[0], word(entry))])
            }
            ("masked.load" | "masked.gather" | "masked.expandload", [pointers, mask, rest @ ..]) => {
                let lane = *call.result.first().ok_or_else(|| call.unknown())?;
                let places = self.masked_places(call, pointers, mask, lane)?;
                let mut loaded: Vec<_> = places.into_iter().map(|place| code.load(lane, place, 0)).collect();
                let others = rest.first().into_iter().flat_map(|others| others.iter());
                for ((number, &other), &is_on) in loaded.iter_mut().zip(others).zip(mask.iter()) {
                    *number = code.select(is_on, *number, other);
                }
                Ok(loaded)
            }
            ("masked.store" | "masked.scatter" | "masked.compressstore", [vector, pointers, mask]) => {
                let lane = vector.first().ok_or_else(|| call.unknown())?.lane;
                for (&number, place) in vector.iter().zip(self.masked_places(call, pointers, mask, lane)?) {
                    code.store(number, place, 0);
                }
                Ok(Vec::new())
            }
            _ => Err(call.unknown()),
        }
    }

    /// `source` is a pointer, or for `memset` a byte.
    fn write_block(&self, call: &Use<'_>, name: &str, target: Number, source: Number) -> Result {
        let (code, fields) = (self.code, self.fields(call.op));
        let length = call.values.get(2).copied();
        let known =
            length.map_or_else(|| fields.int("len").map(i64::cast_unsigned), |length| self.known(length));
        let is_volatile =
            fields.is_set("isVolatile") || call.values.get(3).is_some_and(|&it| self.known(it) != Some(0));
        match known.filter(|&bytes| bytes <= MAX_INLINE_BYTES && !is_volatile).map(|bytes| bytes as usize) {
            Some(bytes) if name == "memset" => {
                let word = code.mul(code.resize(source, 64), code.word(u64::from_le_bytes([1; 8])));
                code.store_bytes(&vec![word; pieces(bytes).len()], bytes, target, 0);
            }
            // All is loaded before anything is stored, so the two may overlap.
            Some(bytes) => code.store_bytes(&code.load_bytes(bytes, source, 0), bytes, target, 0),
            None => {
                let length = match (length, known) {
                    (Some(length), _) => code.resize(self.number(length)?, 64),
                    (None, Some(bytes)) => code.word(bytes),
                    (None, None) => return Err(call.unknown()),
                };
                code.call_library(name, &[target, code.resize(source, 64), length], None);
            }
        }
        Ok(())
    }

    /// Where each lane is loaded from or stored to. A lane that is off gets a spare place, so that nothing branches.
    fn masked_places(
        &self,
        call: &Use<'_>,
        pointers: &[Number],
        mask: &[Number],
        lane: Lane,
    ) -> Result<Vec<Number>> {
        let code = self.code;
        let is_scattered = matches!(call.name, "masked.gather" | "masked.scatter");
        let is_compact = matches!(call.name, "masked.expandload" | "masked.compressstore");
        if pointers.len() != if is_scattered { mask.len() } else { 1 }
            || mask.iter().any(|it| it.lane != Lane::BOOL)
        {
            return Err(call.unknown());
        }
        if !is_scattered && !lane.width().is_multiple_of(8) {
            return Err(unsupported("masked access to lanes that share bytes"));
        }
        let spare = code.stack_space(16, 16);
        let mut next = pointers[0];
        let mut places = Vec::new();
        for (index, &is_on) in mask.iter().enumerate() {
            places.push(code.select(is_on, if is_scattered { pointers[index] } else { next }, spare));
            let after = code.add(next, code.word(u64::from(lane.width() / 8)));
            next = if is_compact { code.select(is_on, after, next) } else { after };
        }
        Ok(places)
    }
}
