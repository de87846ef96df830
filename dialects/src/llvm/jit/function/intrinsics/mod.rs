//! Intrinsics, whether they are ops of their own or named by `llvm.call_intrinsic`. This file has those that are hints.

mod floats;
mod integers;
mod memory;
mod vectors;

use cranelift_codegen::ir::InstBuilder;
use odessa::prelude::*;

use super::{Body, Lanes, each_lane};
use crate::llvm::backend::{Fields, passed_by};
use crate::llvm::jit::emit::Number;
use crate::llvm::jit::shapes::Lane;
use crate::llvm::jit::unsupported;

/// One use of an intrinsic.
struct Use<'a> {
    op: Op,
    /// Without `llvm.`, and without the types that follow it.
    name: &'a str,
    values: &'a [Value],
    operands: Vec<Lanes>,
    /// The lanes of its result.
    result: Vec<Lane>,
}

impl Use<'_> {
    fn unknown(&self) -> Diagnostic {
        unsupported(format_args!("intrinsic 'llvm.{}' for these types", self.name))
    }
}

/// What an intrinsic that works lane by lane gives for one lane.
enum Outcome {
    One(Number),
    /// The result is a struct of two numbers, or of two vectors.
    Pair(Number, Number),
}

impl Body<'_, '_> {
    pub(super) fn named_intrinsic(&self, op: Op) -> Result<Vec<Number>> {
        let full = self.fields(op).require("intrin", Fields::text)?.as_str();
        let mut name = full.strip_prefix("llvm.").unwrap_or(full);
        while let Some((shorter, _)) = name.rsplit_once('.').filter(|(_, last)| is_mangled_type(last)) {
            name = shorter;
        }
        self.intrinsic(op, name)
    }

    pub(super) fn intrinsic(&self, op: Op, name: &str) -> Result<Vec<Number>> {
        let code = self.code;
        if has_no_effect(name) {
            return Ok(Vec::new());
        }
        let values = passed_by(op, self.ir);
        let result = if op.results(self.ir).is_empty() { Vec::new() } else { self.result_lanes(op)? };
        let call = Use { op, name, values, operands: self.all_lanes(values)?, result };
        match (name, &call.operands[..]) {
            (
                "expect"
                | "expect.with.probability"
                | "ssa.copy"
                | "annotation"
                | "ptr.annotation"
                | "launder.invariant.group"
                | "strip.invariant.group"
                | "threadlocal.address"
                | "arithmetic.fence",
                [first, ..],
            ) => Ok(first.to_vec()),
            ("is.constant" | "invariant.start", _) => {
                Ok(call.result.iter().map(|&lane| code.zero(lane)).collect())
            }
            // The size is unknown: its least is 0, and its greatest all ones.
            ("objectsize", [_, wants_least, ..]) => {
                let size = |&lane| code.select(wants_least[0], code.zero(lane), code.all_ones(lane));
                Ok(call.result.iter().map(size).collect())
            }
            ("trap" | "ubsantrap", _) => {
                code.trap_if(code.all_ones(Lane::BOOL));
                Ok(Vec::new())
            }
            ("debugtrap", _) => {
                code.add_instruction(|ins| ins.debugtrap());
                Ok(Vec::new())
            }
            ("stacksave", []) => Ok(vec![self.save_stack()]),
            ("stackrestore", [_]) => {
                self.restore_stack(self.number(values[0])?);
                Ok(Vec::new())
            }
            ("vastart" | "va_start" | "vacopy" | "va_copy", _) => {
                Err(unsupported("way to read variadic arguments"))
            }
            _ if name.starts_with("mem") || name.starts_with("masked.") || name == "load.relative" => {
                self.memory_intrinsic(&call)
            }
            _ if name.starts_with("vector.") || matches!(name, "stepvector" | "get.active.lane.mask") => {
                self.vector_intrinsic(&call)
            }
            _ => self.lane_by_lane(&call),
        }
    }

    fn lane_by_lane(&self, call: &Use<'_>) -> Result<Vec<Number>> {
        let outcomes = each_lane(&call.operands, |numbers| {
            let found = if numbers[0].lane.is_int() {
                integers::compute(self.code, call, numbers)
            } else {
                self.float_intrinsic(call, numbers)
            };
            found.ok_or_else(|| call.unknown())
        })?;
        if outcomes.is_empty() {
            return Err(call.unknown());
        }
        let mut firsts = Vec::new();
        let mut seconds = Vec::new();
        for outcome in outcomes {
            match outcome {
                Outcome::One(only) => firsts.push(only),
                Outcome::Pair(first, second) => {
                    firsts.push(first);
                    seconds.push(second);
                }
            }
        }
        Ok([firsts, seconds].concat())
    }
}

fn has_no_effect(name: &str) -> bool {
    name.starts_with("dbg.")
        || name.starts_with("lifetime.")
        || matches!(
            name,
            "assume"
                | "donothing"
                | "experimental.noalias.scope.decl"
                | "fake.use"
                | "invariant.end"
                | "prefetch"
                | "sideeffect"
                | "vaend"
                | "va_end"
                | "var.annotation"
        )
}

/// Whether it is like `i32`, `p0`, `bf16` or `v4f32`.
fn is_mangled_type(word: &str) -> bool {
    let element = match word.strip_prefix('v') {
        Some(rest) => rest.trim_start_matches(|c: char| c.is_ascii_digit()),
        None => word,
    };
    let digits = ["i", "f", "bf", "p"].into_iter().find_map(|kind| element.strip_prefix(kind));
    digits.is_some_and(|digits| digits.parse::<u32>().is_ok())
}
