//! Calls of functions and of inline assembly, and where their exceptions land.

use odessa::prelude::*;

use super::Body;
use super::instructions::fast_math;
use crate::llvm::backend::{Fields, bundles_of, passed_by};
use crate::llvm::export::attributes::calling_convention;
use crate::llvm::export::text::{Quoted, address_space, symbol, words};
use crate::llvm::{ArrayType, AsmDialect, PointerType, TailCallKind};

/// What differs between the kinds of calls.
pub(super) struct Call<'a> {
    pub opcode: &'a str,
    /// The type of the result, or for a variadic callee its own.
    pub ty: &'a str,
    pub callee: &'a str,
    /// Each with its type and attributes.
    pub arguments: &'a [String],
}

impl<'ir> Body<'_, 'ir> {
    /// `opcode` is `call` or `invoke`.
    pub(super) fn call(&mut self, op: Op, opcode: &str) -> Result<String> {
        let (fields, ir) = (self.exporter.fields(op), self.ir);
        let mut ty = match fields.ty("var_callee_type") {
            Some(variadic) => self.exporter.ty(variadic)?.to_string(),
            None => self.result_type(op)?.to_string(),
        };
        let (callee, arguments) = match (fields.symbol("callee"), passed_by(op, self.ir)) {
            (Some(name), arguments) => (symbol(name)?, arguments),
            (None, [pointer, arguments @ ..]) => {
                let space = pointer.ty(ir).get::<PointerType>(ir).map_or(0, |pointer| pointer.address_space);
                ty = words([address_space(space), ty]);
                (self.value(*pointer)?, arguments)
            }
            (None, []) => bail!("can't be exported without a callee"),
        };
        let arguments = self.arguments(op, "arg_attrs", arguments)?;
        let text = self.write_call(op, Call { opcode, ty: &ty, callee: &callee, arguments: &arguments })?;
        Ok(match &self.destinations(op)[..] {
            [normal, unwind] => format!("{text} to {normal} unwind {unwind}"),
            _ => text,
        })
    }

    pub(super) fn assembly(&mut self, op: Op) -> Result<String> {
        let fields = self.exporter.fields(op);
        let is_intel = fields.read::<AsmDialect>("asm_dialect") == Some(AsmDialect::Intel);
        let code = fields.require("asm_string", Fields::text)?;
        let constraints = fields.require("constraints", Fields::text)?;
        let callee = words([
            "asm",
            fields.keyword("has_side_effects", "sideeffect"),
            fields.keyword("is_align_stack", "alignstack"),
            if is_intel { "inteldialect" } else { "" },
            &format!("{}, {}", Quoted(code), Quoted(constraints)),
        ]);
        let arguments = self.arguments(op, "operand_attrs", op.operands(self.ir))?;
        let ty = self.result_type(op)?;
        self.write_call(op, Call { opcode: "call", ty: &ty, callee: &callee, arguments: &arguments })
    }

    pub(super) fn landing_pad(&mut self, op: Op) -> Result<String> {
        let mut text = words([
            "landingpad",
            &self.result_type(op)?,
            self.exporter.fields(op).keyword("cleanup", "cleanup"),
        ]);
        for &clause in op.operands(self.ir) {
            let kind = if clause.ty(self.ir).is::<ArrayType>(self.ir) { "filter" } else { "catch" };
            text += &format!(" {kind} {}", self.exporter.typed_constant_of(clause)?);
        }
        Ok(text)
    }

    pub(super) fn write_call(&mut self, op: Op, call: Call<'_>) -> Result<String> {
        let fields = self.exporter.fields(op);
        let tail = tail_call_kind(fields);
        let mut arguments = call.arguments.join(", ");
        if must_be_tail_call(fields) && self.is_in_variadic_function(op) {
            arguments = crate::llvm::export::types::with_ellipsis(arguments, true);
        }
        Ok(words([
            &tail.map(|kind| kind.to_string()).unwrap_or_default(),
            call.opcode,
            &fast_math(fields),
            &calling_convention(fields),
            &self.exporter.parameter_attributes(op, "res_attrs", 0)?,
            call.ty,
            &format!("{}({arguments})", call.callee),
            &self.exporter.function_attributes(op)?,
            &self.bundles(op)?,
        ]))
    }

    /// Each of the `values` after its type, and its attributes from the list `field`.
    pub(super) fn arguments(&mut self, op: Op, field: &str, values: &[Value]) -> Result<Vec<String>> {
        let mut all = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            let attributes = self.exporter.parameter_attributes(op, field, index)?;
            all.push(words([&*self.type_of(value)?, &attributes, &self.value(value)?]));
        }
        Ok(all)
    }

    fn bundles(&mut self, op: Op) -> Result<String> {
        let (fields, ir) = (self.exporter.fields(op), self.ir);
        let mut bundles = Vec::new();
        let tags = fields.list("op_bundle_tags").iter().filter_map(|tag| tag.as_text(ir));
        for (tag, values) in tags.zip(bundles_of(op, ir)) {
            bundles.push(format!("{}({})", Quoted(tag), self.all_typed(values)?.join(", ")));
        }
        Ok(if bundles.is_empty() { String::new() } else { format!("[ {} ]", bundles.join(", ")) })
    }

    fn is_in_variadic_function(&self, op: Op) -> bool {
        let ty = op.parent(self.ir).and_then(|function| self.exporter.fields(function).ty("function_type"));
        ty.and_then(|ty| ty.get::<crate::llvm::FunctionType>(self.ir)).is_some_and(|ty| ty.var_arg)
    }
}

fn tail_call_kind(fields: Fields<'_>) -> Option<TailCallKind> {
    let kind =
        ["TailCallKind", "tail_call_kind"].into_iter().find_map(|name| fields.read::<TailCallKind>(name));
    kind.filter(|&kind| kind != TailCallKind::None)
}

pub(super) fn must_be_tail_call(fields: Fields<'_>) -> bool {
    tail_call_kind(fields) == Some(TailCallKind::MustTail)
}
