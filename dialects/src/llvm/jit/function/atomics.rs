//! Atomic accesses. Each is sequentially consistent, which satisfies any ordering that was asked for.

use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData};
use odessa::prelude::*;

use super::Body;
use crate::llvm::AtomicBinOp;
use crate::llvm::backend::Fields;
use crate::llvm::jit::emit::{Code, FloatOp, Number};
use crate::llvm::jit::shapes::Lane;
use crate::llvm::jit::unsupported;
use crate::shared::integers::Sign::Unsigned;

impl Body<'_, '_> {
    pub(super) fn atomic(&self, op: Op, name: &str) -> Result<Vec<Number>> {
        let code = self.code;
        let operands: Vec<_> =
            op.operands(self.ir).iter().map(|&it| self.number(it)).collect::<Result<_>>()?;
        Ok(match (name, &operands[..]) {
            ("fence", []) => {
                code.add_instruction(|ins| ins.fence());
                Vec::new()
            }
            ("load", &[pointer]) => vec![load(code, Lane::of(self.ir, self.result_type(op)?)?, pointer)?],
            ("store", &[value, pointer]) => {
                check_width(value.lane)?;
                let bits = code.bits(value).register;
                code.add_instruction(|ins| ins.atomic_store(MemFlagsData::new(), bits, pointer.register));
                Vec::new()
            }
            ("cmpxchg", &[pointer, expected, new]) => {
                check_width(new.lane)?;
                let (old, is_swapped) = compare_and_swap(code, pointer, expected, new);
                vec![old, is_swapped]
            }
            ("atomicrmw", &[pointer, value]) => {
                let operation = self.fields(op).require("bin_op", Fields::read::<AtomicBinOp>)?;
                vec![update(code, operation, pointer, value)?]
            }
            _ => bail!("can't be compiled with these operands"),
        })
    }
}

fn check_width(lane: Lane) -> Result {
    let width = lane.width();
    if lane.fills_register() && width <= 64 {
        return Ok(());
    }
    Err(unsupported(format_args!("atomic access of {width} bits")))
}

fn load(code: &Code<'_>, lane: Lane, pointer: Number) -> Result<Number> {
    check_width(lane)?;
    let int = Lane::Int(lane.width());
    let bits = code.emit(int, |ins| ins.atomic_load(int.register(), MemFlagsData::new(), pointer.register));
    Ok(code.reinterpret(bits, lane))
}

/// What the memory held, and whether that was `expected`.
fn compare_and_swap(code: &Code<'_>, pointer: Number, expected: Number, new: Number) -> (Number, Number) {
    let [expected_bits, new_bits] = [expected, new].map(|x| code.bits(x));
    let old = code.emit(new_bits.lane, |ins| {
        ins.atomic_cas(MemFlagsData::new(), pointer.register, expected_bits.register, new_bits.register)
    });
    (code.reinterpret(old, new.lane), code.equal(old, expected_bits))
}

/// Gives what the memory held before.
fn update(code: &Code<'_>, operation: AtomicBinOp, pointer: Number, value: Number) -> Result<Number> {
    check_width(value.lane)?;
    let native = |native: AtomicRmwOp| {
        let bits = code.bits(value);
        let old = code.emit(bits.lane, |ins| {
            ins.atomic_rmw(bits.lane.register(), MemFlagsData::new(), native, pointer.register, bits.register)
        });
        Ok(code.reinterpret(old, value.lane))
    };
    let float = |op| retry(code, pointer, value.lane, |old| code.arithmetic(op, old, value));
    let int = |next: &dyn Fn(Number) -> Number| retry(code, pointer, value.lane, next);
    let constant = |bits| code.constant(value.lane, bits);
    let is_below = |old| code.less(old, value, Unsigned);
    match operation {
        AtomicBinOp::Xchg => native(AtomicRmwOp::Xchg),
        AtomicBinOp::Add => native(AtomicRmwOp::Add),
        AtomicBinOp::Sub => native(AtomicRmwOp::Sub),
        AtomicBinOp::And => native(AtomicRmwOp::And),
        AtomicBinOp::Nand => native(AtomicRmwOp::Nand),
        AtomicBinOp::Or => native(AtomicRmwOp::Or),
        AtomicBinOp::Xor => native(AtomicRmwOp::Xor),
        AtomicBinOp::Max => native(AtomicRmwOp::Smax),
        AtomicBinOp::Min => native(AtomicRmwOp::Smin),
        AtomicBinOp::Umax => native(AtomicRmwOp::Umax),
        AtomicBinOp::Umin => native(AtomicRmwOp::Umin),
        AtomicBinOp::Fadd => float(FloatOp::Add),
        AtomicBinOp::Fsub => float(FloatOp::Sub),
        AtomicBinOp::Fmax => float(FloatOp::MaxNum),
        AtomicBinOp::Fmin => float(FloatOp::MinNum),
        AtomicBinOp::Fmaximum => float(FloatOp::Maximum),
        AtomicBinOp::Fminimum => float(FloatOp::Minimum),
        AtomicBinOp::UincWrap => {
            int(&|old| code.select(is_below(old), code.add(old, constant(1)), constant(0)))
        }
        AtomicBinOp::UdecWrap => int(&|old| {
            let wraps = code.or(code.is_zero(old), code.less(value, old, Unsigned));
            code.select(wraps, value, code.sub(old, constant(1)))
        }),
        AtomicBinOp::UsubCond => int(&|old| code.select(is_below(old), old, code.sub(old, value))),
        AtomicBinOp::UsubSat => int(&|old| code.select(is_below(old), constant(0), code.sub(old, value))),
    }
}

/// Replaces the number in memory with `next` of it, and tries again if another thread came between.
fn retry(code: &Code<'_>, pointer: Number, lane: Lane, next: impl Fn(Number) -> Number) -> Result<Number> {
    let [attempt, done] = [(); 2].map(|()| code.new_block());
    code.jump(attempt, &[load(code, lane, pointer)?]);
    let expected = code.add_parameter(attempt, lane);
    code.enter(attempt);
    let (found, is_swapped) = compare_and_swap(code, pointer, expected, next(expected));
    code.branch(is_swapped, (done, &[]), (attempt, &[found]));
    code.enter(done);
    Ok(expected)
}
