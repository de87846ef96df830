//! Writes Cranelift's instructions for single numbers of any [`Lane`]. It knows nothing of ops.
//!
//! Cranelift has registers of 8 to 128 bits and two kinds of float. [`Code`] makes integers of the widths between and
//! the 16-bit floats look as native as those. Its methods take `&self`, so that calls nest like the formulas they write.

mod bits;
mod floats;
mod flow;
mod integers;
mod memory;
mod references;

use std::cell::{Cell, RefCell};

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext};
use odessa::prelude::*;

pub(super) use floats::FloatOp;
pub(super) use memory::pieces;
pub(super) use references::Callee;

use super::shapes::Lane;
use super::target::Needs;
use super::unit::MachineCode;
use super::{Env, failed};

/// One lane of a value, in a register.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub register: clif::Value,
    pub lane: Lane,
}

impl Number {
    pub fn width(self) -> u32 {
        self.lane.width()
    }
}

/// The function that is being written.
pub(super) struct Code<'a> {
    builder: RefCell<FunctionBuilder<'a>>,
    env: Env<'a>,
    /// The op that the next instructions are for.
    current: Cell<Op>,
    /// Whether the loads that are being written are volatile.
    is_volatile: Cell<bool>,
    references: RefCell<references::References>,
}

/// The machine code that `fill` writes for `op`, given the registers of the parameters.
pub(super) fn compile(
    op: Op,
    env: Env<'_>,
    needs: Needs,
    signature: clif::Signature,
    fill: impl FnOnce(&Code<'_>, Vec<clif::Value>) -> Result,
) -> Result<MachineCode> {
    let isa = env.target.isa(needs)?;
    let mut context = cranelift_codegen::Context::new();
    context.func.signature = signature;
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let parameters = builder.block_params(entry).to_vec();

    let code = Code {
        builder: builder.into(),
        env,
        current: op.into(),
        is_volatile: false.into(),
        references: RefCell::default(),
    };
    fill(&code, parameters).map_err(|error| code.current.get().blame(env.ir, error))?;
    let references = code.references.into_inner();
    let mut builder = code.builder.into_inner();
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());

    let blame = |error| op.blame(env.ir, error);
    cranelift_codegen::verify_function(&context.func, &*isa).map_err(failed).map_err(blame)?;
    context.compile(&*isa, &mut ControlPlane::default()).map_err(|error| blame(failed(error.inner)))?;
    let Some(compiled) = context.take_compiled_code() else { return Err(blame(failed("it has no code"))) };
    let mut relocations = Vec::new();
    for relocation in compiled.buffer.relocs() {
        relocations.push(references.resolve(relocation, &context.func, op).map_err(blame)?);
    }
    let alignment = compiled.buffer.alignment.max(isa.function_alignment().preferred).into();
    Ok(MachineCode { bytes: compiled.code_buffer().to_vec(), alignment, relocations })
}

impl<'a> Code<'a> {
    pub fn set_current(&self, op: Op) {
        self.current.set(op);
    }

    /// Adds one instruction. `write` must not use `self`.
    pub fn add_instruction<T>(&self, write: impl FnOnce(FuncInstBuilder<'_, 'a>) -> T) -> T {
        write(self.builder.borrow_mut().ins())
    }

    /// Adds one instruction, whose result is of the kind `lane`.
    pub fn emit(&self, lane: Lane, write: impl FnOnce(FuncInstBuilder<'_, 'a>) -> clif::Value) -> Number {
        Number { register: self.add_instruction(write), lane }
    }

    /// The number whose bits are the low ones of `bits`.
    pub fn constant(&self, lane: Lane, bits: u128) -> Number {
        let bits = bits & u128::MAX >> (128 - lane.width());
        match lane {
            Lane::F32 => self.emit(lane, |ins| ins.f32const(f32::from_bits(bits as u32))),
            Lane::F64 => self.emit(lane, |ins| ins.f64const(f64::from_bits(bits as u64))),
            Lane::Int(65..) => {
                let low = self.constant(Lane::WORD, bits).register;
                let high = self.constant(Lane::WORD, bits >> 64).register;
                self.emit(lane, |ins| ins.iconcat(low, high))
            }
            _ => self.emit(lane, |ins| ins.iconst(lane.register(), bits as i64)),
        }
    }

    pub fn zero(&self, lane: Lane) -> Number {
        self.constant(lane, 0)
    }

    pub fn word(&self, value: u64) -> Number {
        self.constant(Lane::WORD, value.into())
    }

    pub fn select(&self, condition: Number, yes: Number, no: Number) -> Number {
        let choose = |yes, no| self.add_instruction(|ins| ins.select(condition.register, yes, no));
        if yes.width() <= 64 {
            return Number { register: choose(yes.register, no.register), lane: yes.lane };
        }
        // By halves, or Cranelift may make a minimum of it, which it has no code for at 128 bits.
        let [first, second] = [yes, no].map(|x| self.add_instruction(|ins| ins.isplit(x.register)));
        let low = choose(first.0, second.0);
        let high = choose(first.1, second.1);
        self.emit(yes.lane, |ins| ins.iconcat(low, high))
    }
}
