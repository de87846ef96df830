//! Calls of functions and of inline assembly.

use odessa::prelude::*;

use super::Body;
use super::abi::Convention;
use crate::llvm::backend::{Evaluator, Fields, passed_by};
use crate::llvm::jit::constants::{Address, Constant};
use crate::llvm::jit::emit::{Callee, Number};
use crate::llvm::jit::symbols::Symbol;
use crate::llvm::jit::target::Needs;
use crate::llvm::jit::{Env, unsupported};
use crate::llvm::{CallOp, TailCallKind};

/// LLVM takes these to return twice even where no attribute says so.
const RETURN_TWICE: [&str; 6] = ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "getcontext", "vfork"];

/// What a function needs for the calls among its `ops`.
pub(super) fn needs(ops: impl Iterator<Item = Op>, env: Env<'_>) -> Needs {
    let mut needs = Needs::default();
    for call in ops.filter(|op| op.is::<CallOp>(env.ir)).map(|op| env.fields(op)) {
        needs.variadic_thunk |= takes_thunk(call);
        let callee = call.symbol("callee").and_then(|name| env.symbols.require(name).ok());
        needs.second_return |= callee.is_some_and(|callee| returns_twice(callee, env));
    }
    needs
}

fn takes_thunk(call: Fields<'_>) -> bool {
    cfg!(target_arch = "x86_64") && call.attr("var_callee_type").is_some()
}

fn returns_twice(function: Symbol<'_>, env: Env<'_>) -> bool {
    let attributes = env.fields(function.op).list("passthrough").iter();
    RETURN_TWICE.contains(&function.name)
        || attributes.filter_map(|entry| entry.as_text(env.ir)).any(|entry| entry.as_str() == "returns_twice")
}

impl Body<'_, '_> {
    pub(super) fn call(&self, op: Op) -> Result<Vec<Number>> {
        let (ir, code, fields) = (self.ir, self.code, self.fields(op));
        if fields.read::<TailCallKind>("TailCallKind") == Some(TailCallKind::MustTail) {
            return Err(unsupported("guaranteed tail calls in C's convention"));
        }
        if cfg!(all(target_vendor = "apple", target_arch = "aarch64"))
            && fields.attr("var_callee_type").is_some()
        {
            return Err(unsupported("variadic calls on this machine"));
        }
        let mut arguments = passed_by(op, ir);
        let mut holders = vec![op];
        let callee = match fields.symbol("callee") {
            Some(name) => match self.env.constants().address(name)? {
                Constant::Symbolic(Address { symbol, addend: 0, minus: None }) if !takes_thunk(fields) => {
                    holders.push(symbol.op);
                    Callee::Direct(symbol.name.into())
                }
                Constant::Symbolic(address) => {
                    holders.push(address.symbol.op);
                    Callee::Indirect(code.address(address)?)
                }
                _ => bail!("calls '{name}', which stands for no function"),
            },
            None => match arguments.split_off_first() {
                Some(&pointer) => Callee::Indirect(self.number(pointer)?),
                None => bail!("can't be compiled without a callee"),
            },
        };
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty(ir)).collect();
        let convention = Convention::new(&types, op.result_types(ir).next(), &holders, self.env)?;
        let signature = convention.signature.clone();
        Ok(convention.call(code, &self.all_lanes(arguments)?, |registers| match callee {
            Callee::Indirect(pointer) if takes_thunk(fields) => {
                code.call_variadic(pointer, signature, registers)
            }
            _ => code.call(callee, signature, registers),
        }))
    }

    /// Only assembly without instructions, which C uses as a barrier for the optimiser.
    pub(super) fn assembly(&self, op: Op) -> Result<Vec<Number>> {
        let fields = self.fields(op);
        if !fields.require("asm_string", Fields::text)?.trim().is_empty() {
            return Err(unsupported("inline assembly"));
        }
        self.code.barrier();
        if op.results(self.ir).is_empty() || self.result_lanes(op)?.is_empty() {
            return Ok(Vec::new());
        }
        // An input whose constraint is `0` shares its register with the result, and nothing has changed it.
        let constraints = fields.require("constraints", Fields::text)?.split(',');
        let mut of_operands = constraints.filter(|it| !it.starts_with('=') || it.starts_with("=*"));
        match of_operands.position(|it| it == "0").and_then(|tied| op.operands(self.ir).get(tied)) {
            Some(&tied) => Ok(self.lanes(tied)?.to_vec()),
            None => Err(unsupported("inline assembly")),
        }
    }
}
