//! Translates the ops of one function.
//!
//! Each value becomes a list of numbers, as its shape says, and each op that computes is done lane by lane. Blocks are
//! written in the order of dominance, so a value's lanes are known before its uses. Those that can't be reached are left out.

mod abi;
mod arithmetic;
mod atomics;
mod branches;
mod calls;
mod intrinsics;
mod memory;
mod parts;
mod stack;

use std::rc::Rc;

use cranelift_codegen::ir::{self as clif, StackSlot};
use odessa::Scalar;
use odessa::analysis::DominatorTree;
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::constants::{Constant, bits_of};
use super::emit::{self, Code, Number};
use super::shapes::Lane;
use super::target::Needs;
use super::unit::MachineCode;
use super::{Env, unsupported};
use crate::llvm::backend::{Evaluator, Fields, Members, children, deeper, is_leaf, mnemonic, part};
use crate::llvm::{ConstantOp, FunctionType};
use abi::Convention;

/// The numbers of one value.
type Lanes = Rc<[Number]>;

/// Where a value is kept.
enum Home {
    Registers(Lanes),
    /// Each lane has a slot that nothing else uses, so that it is still there when `setjmp` returns again.
    Slots(Vec<(Lane, StackSlot)>),
}

struct Body<'a, 'code> {
    env: Env<'a>,
    ir: &'a Ir,
    code: &'a Code<'code>,
    needs: Needs,
    convention: &'a Convention,
    /// Where the result goes, if it doesn't fit in registers.
    result_pointer: Option<Number>,
    /// The slot with the newest of the allocations that are not in the frame, if the function has any.
    spilled_allocations: Option<StackSlot>,
    values: FxHashMap<Value, Home>,
    blocks: FxHashMap<Block, clif::Block>,
}

pub(super) fn compile(function: Op, env: Env<'_>) -> Result<MachineCode> {
    let blame = |error| function.blame(env.ir, error);
    let convention = convention_of(function, env).map_err(blame)?;
    let needs = calls::needs(children(function, env.ir), env);
    emit::compile(function, env, needs, convention.signature.clone(), |code, parameters| {
        let mut body = Body {
            env,
            ir: env.ir,
            code,
            needs,
            convention: &convention,
            result_pointer: None,
            spilled_allocations: None,
            values: FxHashMap::default(),
            blocks: FxHashMap::default(),
        };
        body.write(function, parameters)
    })
}

/// That of a C function without parameters or a result.
pub(super) fn empty_signature(env: Env<'_>) -> Result<clif::Signature> {
    Ok(clif::Signature::new(env.target.isa(Needs::default())?.default_call_conv()))
}

fn convention_of(function: Op, env: Env<'_>) -> Result<Convention> {
    let fields = env.fields(function);
    let ty = fields.require("function_type", |fields, name| fields.ty(name)?.get::<FunctionType>(env.ir))?;
    if ty.var_arg {
        return Err(unsupported("way to define a variadic function"));
    }
    Convention::new(&ty.params, ty.results(env.ir).first().copied(), &[function], env)
}

impl<'a> Body<'a, '_> {
    fn write(&mut self, function: Op, parameters: Vec<clif::Value>) -> Result {
        let (ir, code) = (self.ir, self.code);
        let order = DominatorTree::new(function.regions(ir)[0], ir).pre_order();
        let Some((&entry, others)) = order.split_first() else { bail!("can't be compiled without a body") };
        self.blocks = others.iter().map(|&block| (block, code.new_block())).collect();

        let arguments;
        (self.result_pointer, arguments) = self.convention.receive(code, parameters);
        for (&argument, lanes) in entry.arguments(ir).iter().zip(arguments) {
            self.define(argument, lanes)?;
        }
        self.prepare_allocations(function);
        self.write_ops(entry)?;
        for &block in others {
            code.set_current(function);
            self.enter(block)?;
            self.write_ops(block)?;
        }
        Ok(())
    }

    fn enter(&mut self, block: Block) -> Result {
        let target = self.blocks[&block];
        let mut all = Vec::new();
        for &argument in block.arguments(self.ir) {
            let shape = self.env.shapes.of(argument.ty(self.ir))?;
            all.push((
                argument,
                shape.lanes.iter().map(|&lane| self.code.add_parameter(target, lane)).collect(),
            ));
        }
        self.code.enter(target);
        all.into_iter().try_for_each(|(argument, lanes)| self.define(argument, lanes))
    }

    fn write_ops(&mut self, block: Block) -> Result {
        for op in block.ops(self.ir) {
            self.code.set_current(op);
            let name = mnemonic(op, self.ir)?;
            if block.last_op(self.ir) == Some(op) {
                return self.terminator(op, name);
            }
            let lanes = self.instruction(op, name)?;
            if let Some(&result) = op.results(self.ir).first() {
                self.define(result, lanes)?;
            }
        }
        bail!("can't be compiled, since it has an empty block")
    }

    /// The lanes of the op's result, if it has one.
    fn instruction(&self, op: Op, name: &str) -> Result<Vec<Number>> {
        match name {
            _ if is_leaf(name) => {
                let ty = self.result_type(op)?;
                self.materialize(&self.env.constants().leaf(op, ty)?, ty)
            }
            "extractvalue" | "insertvalue" | "extractelement" | "insertelement" | "shufflevector"
            | "freeze" | "bitcast" => self.rearrange(op, name),
            "alloca" => self.alloca(op).map(|pointer| vec![pointer]),
            "getelementptr" => self.element_address(op),
            "load" | "store" => self.access(op, name),
            "atomicrmw" | "cmpxchg" | "fence" => self.atomic(op, name),
            "call" => self.call(op),
            "inline_asm" => self.assembly(op),
            "call_intrinsic" => self.named_intrinsic(op),
            "blocktag" => Ok(Vec::new()),
            "landingpad" => Err(unsupported("exceptions")),
            "va_arg" => Err(unsupported("way to read variadic arguments")),
            _ => match name.strip_prefix("intr.") {
                Some(intrinsic) => self.intrinsic(op, intrinsic),
                None => self.arithmetic(op, name),
            },
        }
    }

    fn fields(&self, op: Op) -> Fields<'a> {
        self.env.fields(op)
    }

    fn result_type(&self, op: Op) -> Result<Type> {
        op.result_types(self.ir).next().ok_or_else(|| odessa::error!("can't be compiled without a result"))
    }

    fn result_lanes(&self, op: Op) -> Result<Vec<Lane>> {
        Ok(self.env.shapes.of(self.result_type(op)?)?.lanes.clone())
    }

    fn define(&mut self, value: Value, numbers: Vec<Number>) -> Result {
        let ty = value.ty(self.ir);
        // The verifier lets many intrinsics have a result of any type.
        let fits = numbers.iter().map(|number| &number.lane).eq(&self.env.shapes.of(ty)?.lanes);
        ensure!(fits, "can't be compiled, since its operands give no result of the type {ty}");
        let home = if self.needs.second_return {
            Home::Slots(numbers.into_iter().map(|number| (number.lane, self.spill(number))).collect())
        } else {
            Home::Registers(numbers.into())
        };
        self.values.insert(value, home);
        Ok(())
    }

    fn spill(&self, number: Number) -> StackSlot {
        let size = number.lane.register().bytes();
        let slot = self.code.stack_slot(size, size.into());
        self.code.store(number, self.code.slot_address(slot), 0);
        slot
    }

    fn lanes(&self, value: Value) -> Result<Lanes> {
        let code = self.code;
        match self.values.get(&value) {
            Some(Home::Registers(lanes)) => Ok(lanes.clone()),
            Some(Home::Slots(slots)) => {
                Ok(slots.iter().map(|&(lane, slot)| code.load(lane, code.slot_address(slot), 0)).collect())
            }
            None => bail!("can't be compiled, since it uses a value that is not defined before it"),
        }
    }

    fn all_lanes(&self, values: &[Value]) -> Result<Vec<Lanes>> {
        values.iter().map(|&value| self.lanes(value)).collect()
    }

    /// The only lane of `value`.
    fn number(&self, value: Value) -> Result<Number> {
        match *self.lanes(value)? {
            [number] => Ok(number),
            _ => bail!("can't be compiled, since it has {} where a number is needed", value.ty(self.ir)),
        }
    }

    /// The value of an integer that is a constant, read as unsigned.
    fn known(&self, value: Value) -> Option<u64> {
        let constant = value.defining_op(self.ir).filter(|op| op.is::<ConstantOp>(self.ir))?;
        match self.env.constants().leaf(constant, value.ty(self.ir)).ok()? {
            Constant::Scalar(Scalar::Int(int)) => int.to_u64(),
            _ => None,
        }
    }

    fn materialize(&self, constant: &Constant<'_>, ty: Type) -> Result<Vec<Number>> {
        let code = self.code;
        let shape = self.env.shapes.of(ty)?;
        Ok(match (constant, &shape.lanes[..], Members::of(self.ir, ty)) {
            (Constant::Filled(_), lanes, _) | (_, lanes @ [], _) => {
                lanes.iter().map(|&lane| code.zero(lane)).collect()
            }
            (Constant::Scalar(Scalar::Float(float)), &[lane], None)
                if float.format().width() != lane.width() =>
            {
                bail!("can't be compiled, since its number is not of the type {ty}")
            }
            (Constant::Scalar(scalar), &[lane], None) => vec![code.constant(lane, bits_of(scalar))],
            (Constant::Symbolic(address), &[Lane::Int(width)], None) => {
                vec![code.resize(code.address(*address)?, width)]
            }
            (Constant::Dense(..) | Constant::Parts(_), _, Some(members)) => {
                let mut numbers = Vec::new();
                for index in 0..members.len() {
                    let member = part(self.ir, constant, members, index)?;
                    numbers.extend(deeper(|| self.materialize(&member, members.ty(index)))?);
                }
                numbers
            }
            _ => bail!("can't be compiled, since its value is no constant of the type {ty}"),
        })
    }
}

/// Calls `compute` with the first lane of each operand, then with the second ones, and so on.
/// An operand of one lane goes with all.
fn each_lane<T>(operands: &[Lanes], mut compute: impl FnMut(&[Number]) -> Result<T>) -> Result<Vec<T>> {
    let count = operands.iter().map(|lanes| lanes.len()).max().unwrap_or(0);
    ensure!(
        operands.iter().all(|lanes| lanes.len() == count || lanes.len() == 1),
        "can't be compiled, since its operands differ in length"
    );
    let at = |index: usize| operands.iter().map(move |lanes| lanes[index.min(lanes.len() - 1)]);
    (0..count).map(|index| compute(&at(index).collect::<Vec<_>>())).collect()
}
