//! Calls of intrinsics. LLVM declares them itself, and adds the types to an overloaded name.

use odessa::Scalar;
use odessa::prelude::*;

use super::Body;
use super::calls::Call;
use crate::llvm::backend::{Fields, passed_by};
use crate::llvm::export::constants::scalar_text;
use crate::llvm::export::globals::alignment;
use crate::llvm::export::text::{symbol, words};
use crate::llvm::export::types::with_ellipsis;

/// The attributes that are an intrinsic's last arguments, in their order.
const IMMEDIATES: [&str; 11] = [
    "len",
    "isVolatile",
    "is_int_min_poison",
    "is_zero_poison",
    "prob",
    "bit",
    "rw",
    "hint",
    "cache",
    "failureKind",
    "pos",
];

/// The variadic intrinsics, each with how many arguments every call of it has.
const VARIADIC: [(&str, usize); 8] = [
    ("llvm.experimental.deoptimize", 0),
    ("llvm.experimental.gc.statepoint", 5),
    ("llvm.experimental.guard", 1),
    ("llvm.experimental.patchpoint", 4),
    ("llvm.experimental.stackmap", 2),
    ("llvm.fake.use", 0),
    ("llvm.icall.branch.funnel", 0),
    ("llvm.localescape", 0),
];

impl Body<'_, '_> {
    /// An op whose `name` follows `llvm.intr.`.
    pub(super) fn intrinsic(&mut self, op: Op, name: &str) -> Result<String> {
        let fields = self.exporter.fields(op);
        let operands = passed_by(op, self.ir);
        let mut arguments = self.arguments(op, "arg_attrs", operands)?;
        for immediate in IMMEDIATES.iter().filter_map(|name| fields.attr(name)) {
            arguments.push(self.immediate(immediate)?);
        }
        let ty = self.result_type(op)?;
        let mut callee = format!("@llvm.{name}");
        match (name, operands) {
            ("vastart" | "vaend" | "vacopy", _) => callee = callee.replace(".va", ".va_"),
            ("invariant.start" | "invariant.end", [.., _]) => {
                arguments.insert(operands.len() - 1, self.immediate(fields.require("size", Fields::attr)?)?);
            }
            ("masked.load" | "masked.gather", &[pointer, _, ref pass_through @ ..]) => {
                arguments[0] = self.aligned(fields, pointer)?;
                arguments.extend(pass_through.is_empty().then(|| format!("{ty} poison")));
            }
            ("masked.store" | "masked.scatter", &[_, pointer, _]) => {
                arguments[1] = self.aligned(fields, pointer)?
            }
            ("experimental.noalias.scope.decl", _) => {
                arguments.push(format!(
                    "metadata {}",
                    self.exporter.scopes(&[fields.require("scope", Fields::attr)?])
                ));
            }
            _ => {}
        }
        self.write_call(op, Call { opcode: "call", ty: &ty, callee: &callee, arguments: &arguments })
    }

    /// `llvm.call_intrinsic`.
    pub(super) fn named_intrinsic(&mut self, op: Op) -> Result<String> {
        let name = self.exporter.fields(op).require("intrin", Fields::text)?;
        let operands = passed_by(op, self.ir);
        let arguments = self.arguments(op, "arg_attrs", operands)?;
        let mut ty = self.result_type(op)?.to_string();
        if let Some(&(_, fixed)) = VARIADIC.iter().find(|(variadic, _)| name.starts_with(variadic)) {
            let params = operands.iter().take(fixed).map(|&operand| self.type_of(operand));
            ty = format!("{ty} ({})", with_ellipsis(params.collect::<Result<Vec<_>>>()?.join(", "), true));
        }
        self.write_call(op, Call { opcode: "call", ty: &ty, callee: &symbol(name)?, arguments: &arguments })
    }

    fn immediate(&mut self, attr: Attribute) -> Result<String> {
        let (Some(ty), Some(number)) = (attr.ty(self.ir), Scalar::from_attribute(self.ir, attr)) else {
            bail!("has {attr} where LLVM takes a number")
        };
        Ok(format!("{} {}", self.exporter.ty(ty)?, scalar_text(self.ir, &number, ty)?))
    }

    fn aligned(&mut self, fields: Fields<'_>, pointer: Value) -> Result<String> {
        Ok(words([&*self.type_of(pointer)?, &alignment(fields).unwrap_or_default(), &self.value(pointer)?]))
    }
}
