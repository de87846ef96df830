//! Chooses how an op is written, and writes those that only compute.

use odessa::VectorType;
use odessa::prelude::*;

use super::Body;
use crate::llvm::backend::Fields;
use crate::llvm::export::text::{chosen, words};
use crate::llvm::export::types::takes_fast_math;
use crate::llvm::{FCmpPredicate, FastmathFlags, GepNoWrapFlags, GepOp, ICmpPredicate, IntegerOverflowFlags};

impl Body<'_, '_> {
    /// What follows the name of the result, up to the metadata. The op's `name` is mostly LLVM's own.
    pub(super) fn instruction(&mut self, op: Op, name: &str) -> Result<String> {
        let fields = self.exporter.fields(op);
        let operands = op.operands(self.ir);
        let opcode = || words([name, &flags(fields)]);
        Ok(match (name, operands) {
            (
                "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "and" | "or" | "xor" | "shl"
                | "lshr" | "ashr" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "icmp" | "fcmp",
                &[left, right],
            ) => format!("{} {}, {}", opcode(), self.typed(left)?, self.value(right)?),
            // LLVM has no cast of a pointer into its own address space.
            ("addrspacecast", &[source]) if op.result_types(self.ir).eq([source.ty(self.ir)]) => {
                format!("bitcast {} to {}", self.typed(source)?, self.result_type(op)?)
            }
            (
                "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp"
                | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast",
                &[source],
            ) => format!("{} {} to {}", opcode(), self.typed(source)?, self.result_type(op)?),
            ("fneg" | "freeze" | "select" | "extractelement" | "insertelement" | "resume", _) => {
                format!("{} {}", opcode(), self.all_typed(operands)?.join(", "))
            }
            ("extractvalue" | "insertvalue", _) => {
                let position = fields.integers("position");
                ensure!(!position.is_empty(), "can't be exported with an empty position");
                let position: String = position.iter().map(|index| format!(", {index}")).collect();
                format!("{name} {}{position}", self.all_typed(operands)?.join(", "))
            }
            ("shufflevector", _) => {
                format!("{name} {}, {}", self.all_typed(operands)?.join(", "), mask(fields))
            }
            ("getelementptr", _) => {
                let pointee = self.exporter.ty(fields.require("elem_type", Fields::ty)?)?;
                let indices = address_indices(fields, self.all_typed(operands)?);
                format!("{} {pointee}, {indices}", words([name, &address_flags(fields)]))
            }
            ("va_arg", &[list]) => format!("{name} {}, {}", self.typed(list)?, self.result_type(op)?),
            ("alloca" | "load" | "store" | "atomicrmw" | "cmpxchg" | "fence", _) => self.access(op, name)?,
            ("return" | "unreachable" | "br" | "cond_br" | "switch" | "indirectbr", _) => {
                self.terminator(op, name)?
            }
            ("call" | "invoke", _) => self.call(op, name)?,
            ("landingpad", _) => self.landing_pad(op)?,
            ("inline_asm", _) => self.assembly(op)?,
            ("call_intrinsic", _) => self.named_intrinsic(op)?,
            _ => match name.strip_prefix("intr.") {
                Some(intrinsic) => self.intrinsic(op, intrinsic)?,
                None => bail!("can't be exported inside a function"),
            },
        })
    }
}

/// All that stands between an opcode and its operands.
fn flags(fields: Fields<'_>) -> String {
    let predicate = match fields.op.name(fields.ir) {
        "llvm.icmp" => fields.read::<ICmpPredicate>("predicate").map(|predicate| predicate.to_string()),
        _ => fields.read::<FCmpPredicate>("predicate").map(|predicate| predicate.to_string()),
    };
    words([
        &overflow_flags(fields),
        fields.keyword("isExact", "exact"),
        fields.keyword("isDisjoint", "disjoint"),
        fields.keyword("nonNeg", "nneg"),
        &fast_math(fields),
        // In MLIR, `true` and `false` have an underscore.
        predicate.unwrap_or_default().trim_start_matches('_'),
    ])
}

pub(in crate::llvm::export) fn overflow_flags(fields: Fields<'_>) -> String {
    let Some(flags) = fields.read::<IntegerOverflowFlags>("overflowFlags") else { return String::new() };
    chosen([
        (flags.contains(IntegerOverflowFlags::Nuw), "nuw"),
        (flags.contains(IntegerOverflowFlags::Nsw), "nsw"),
    ])
}

/// Nothing where LLVM allows none.
pub(super) fn fast_math(fields: Fields<'_>) -> String {
    let Fields { op, ir } = fields;
    let is_allowed = || op.name(ir) == "llvm.fcmp" || op.result_types(ir).any(|ty| takes_fast_math(ir, ty));
    match fields.read::<FastmathFlags>("fastmathFlags") {
        Some(flags) if !flags.is_empty() && is_allowed() => flags.to_string().replace(',', ""),
        _ => String::new(),
    }
}

pub(in crate::llvm::export) fn address_flags(fields: Fields<'_>) -> String {
    let Some(flags) = fields.read::<GepNoWrapFlags>("noWrapFlags") else { return String::new() };
    let is_in_bounds = flags.contains(GepNoWrapFlags::Inbounds);
    chosen([
        (is_in_bounds, "inbounds"),
        (!is_in_bounds && flags.contains(GepNoWrapFlags::Nusw), "nusw"),
        (flags.contains(GepNoWrapFlags::Nuw), "nuw"),
    ])
}

/// The base and all indices of `llvm.getelementptr`, given its `operands` with their types.
pub(in crate::llvm::export) fn address_indices(fields: Fields<'_>, operands: Vec<String>) -> String {
    let mut operands = operands.into_iter();
    let mut all = Vec::from_iter(operands.next());
    for index in fields.integers("rawConstantIndices") {
        all.extend(if index == i64::from(GepOp::DYNAMIC) {
            operands.next()
        } else {
            Some(format!("i32 {index}"))
        });
    }
    all.join(", ")
}

fn mask(fields: Fields<'_>) -> String {
    let lanes = fields.integers("mask");
    let mut results = fields.op.result_types(fields.ir);
    if results.any(|ty| ty.get::<VectorType>(fields.ir).is_some_and(VectorType::is_scalable)) {
        return format!("<vscale x {} x i32> zeroinitializer", lanes.len());
    }
    let lane = |&lane: &i64| if lane < 0 { "i32 poison".into() } else { format!("i32 {lane}") };
    format!("<{} x i32> <{}>", lanes.len(), lanes.iter().map(lane).collect::<Vec<_>>().join(", "))
}
