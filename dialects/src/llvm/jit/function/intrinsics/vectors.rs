//! The intrinsics that work across the lanes of vectors.

use odessa::prelude::*;

use super::{Use, floats};
use crate::llvm::jit::emit::{Code, FloatOp, Number};
use crate::llvm::jit::function::Body;
use crate::shared::integers::Sign::{Signed, Unsigned};

impl Body<'_, '_> {
    pub(super) fn vector_intrinsic(&self, call: &Use<'_>) -> Result<Vec<Number>> {
        self.across_lanes(call).ok_or_else(|| call.unknown())
    }

    fn across_lanes(&self, call: &Use<'_>) -> Option<Vec<Number>> {
        let code = self.code;
        if let Some(operation) = call.name.strip_prefix("vector.reduce.") {
            // A sum or a product of floats has its start as an operand of its own, and goes in order.
            let all = call.operands.concat();
            let (&first, rest) = all.split_first()?;
            return Some(vec![
                rest.iter().try_fold(first, |sum, &next| combine(code, operation, sum, next))?,
            ]);
        }
        let position = || {
            let own = self.fields(call.op).int("pos").map(i64::cast_unsigned);
            usize::try_from(own.or_else(|| self.known(*call.values.last()?))?).ok()
        };
        Some(match (call.name, &call.operands[..]) {
            ("stepvector", []) => {
                call.result.iter().zip(0..).map(|(&lane, step)| code.constant(lane, step)).collect()
            }
            ("get.active.lane.mask", [base, end]) => {
                let (&[base], &[end]) = (&base[..], &end[..]) else { return None };
                // The sum must not wrap.
                let [base, end] = [base, end].map(|x| code.resize(code.bits(x), 128));
                let is_active =
                    |step| code.less(code.add(base, code.constant(base.lane, step)), end, Unsigned);
                (0..call.result.len() as u128).map(is_active).collect()
            }
            ("vector.extract", [vector, ..]) => vector.get(position()?..)?.get(..call.result.len())?.to_vec(),
            ("vector.insert", [vector, part, ..]) => {
                let mut lanes = vector.to_vec();
                lanes.get_mut(position()?..)?.get_mut(..part.len())?.copy_from_slice(part);
                lanes
            }
            ("vector.reverse", [vector]) => vector.iter().rev().copied().collect(),
            ("vector.interleave2", [even, odd]) => {
                even.iter().zip(odd.iter()).flat_map(|(&a, &b)| [a, b]).collect()
            }
            ("vector.deinterleave2", [vector]) => {
                vector.iter().step_by(2).chain(vector.iter().skip(1).step_by(2)).copied().collect()
            }
            _ => return None,
        })
    }
}

fn combine(code: &Code<'_>, operation: &str, a: Number, b: Number) -> Option<Number> {
    if a.lane != b.lane || a.lane.is_int() == operation.starts_with('f') {
        return None;
    }
    Some(match operation {
        "add" => code.add(a, b),
        "mul" => code.mul(a, b),
        "and" => code.and(a, b),
        "or" => code.or(a, b),
        "xor" => code.xor(a, b),
        "smin" => code.min(a, b, Signed),
        "smax" => code.max(a, b, Signed),
        "umin" => code.min(a, b, Unsigned),
        "umax" => code.max(a, b, Unsigned),
        "fadd" => code.arithmetic(FloatOp::Add, a, b),
        "fmul" => code.arithmetic(FloatOp::Mul, a, b),
        "fmin" => code.arithmetic(FloatOp::MinNum, a, b),
        "fmax" => code.arithmetic(FloatOp::MaxNum, a, b),
        _ => floats::binary(code, operation.strip_prefix('f')?, a, b)?,
    })
}
