//! The instructions that work lane by lane: arithmetic, comparisons and conversions.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use odessa::prelude::*;

use super::{Body, each_lane};
use crate::llvm::backend::Fields;
use crate::llvm::jit::emit::{Code, FloatOp, Number};
use crate::llvm::jit::shapes::Lane;
use crate::llvm::{FCmpPredicate, ICmpPredicate};
use crate::shared::integers::Sign::{Signed, Unsigned};

impl Body<'_, '_> {
    pub(super) fn arithmetic(&self, op: Op, name: &str) -> Result<Vec<Number>> {
        let (code, fields) = (self.code, self.fields(op));
        let operands = self.all_lanes(op.operands(self.ir))?;
        let Some(&result) = self.result_lanes(op)?.first() else { return Ok(Vec::new()) };
        each_lane(&operands, |numbers| match (name, numbers) {
            ("icmp", &[a, b]) => {
                Ok(code.compare(condition(fields.require("predicate", Fields::read::<ICmpPredicate>)?), a, b))
            }
            ("fcmp", &[a, b]) => {
                Ok(compare_floats(code, fields.require("predicate", Fields::read::<FCmpPredicate>)?, a, b))
            }
            ("select", &[condition, yes, no]) => Ok(code.select(condition, yes, no)),
            (_, &[x]) => unary(code, name, x, result),
            (_, &[a, b]) => binary(code, name, a, b),
            _ => Err(misplaced()),
        })
    }
}

fn misplaced() -> Diagnostic {
    odessa::error!("can't be compiled inside a function")
}

fn unary(code: &Code<'_>, name: &str, x: Number, result: Lane) -> Result<Number> {
    Ok(match name {
        "trunc" | "zext" | "ptrtoint" | "inttoptr" | "addrspacecast" => code.resize(x, result.width()),
        "sext" => code.resize_as(x, result.width(), Signed),
        "fptrunc" | "fpext" => code.convert_float(x, result),
        "sitofp" => code.int_to_float(x, Signed, result),
        "uitofp" => code.int_to_float(x, Unsigned, result),
        "fptosi" => code.float_to_int(x, Signed, result.width()),
        "fptoui" => code.float_to_int(x, Unsigned, result.width()),
        "fneg" => code.fneg(x),
        _ => return Err(misplaced()),
    })
}

fn binary(code: &Code<'_>, name: &str, a: Number, b: Number) -> Result<Number> {
    Ok(match name {
        "add" => code.add(a, b),
        "sub" => code.sub(a, b),
        "mul" => code.mul(a, b),
        "sdiv" => code.div(a, b, Signed),
        "udiv" => code.div(a, b, Unsigned),
        "srem" => code.rem(a, b, Signed),
        "urem" => code.rem(a, b, Unsigned),
        "and" => code.and(a, b),
        "or" => code.or(a, b),
        "xor" => code.xor(a, b),
        "shl" => code.shift_left(a, b),
        "ashr" => code.shift_right(a, b, Signed),
        "lshr" => code.shift_right(a, b, Unsigned),
        "fadd" => code.arithmetic(FloatOp::Add, a, b),
        "fsub" => code.arithmetic(FloatOp::Sub, a, b),
        "fmul" => code.arithmetic(FloatOp::Mul, a, b),
        "fdiv" => code.arithmetic(FloatOp::Div, a, b),
        "frem" => code.arithmetic(FloatOp::Rem, a, b),
        _ => return Err(misplaced()),
    })
}

fn condition(predicate: ICmpPredicate) -> IntCC {
    match predicate {
        ICmpPredicate::Eq => IntCC::Equal,
        ICmpPredicate::Ne => IntCC::NotEqual,
        ICmpPredicate::Slt => IntCC::SignedLessThan,
        ICmpPredicate::Sle => IntCC::SignedLessThanOrEqual,
        ICmpPredicate::Sgt => IntCC::SignedGreaterThan,
        ICmpPredicate::Sge => IntCC::SignedGreaterThanOrEqual,
        ICmpPredicate::Ult => IntCC::UnsignedLessThan,
        ICmpPredicate::Ule => IntCC::UnsignedLessThanOrEqual,
        ICmpPredicate::Ugt => IntCC::UnsignedGreaterThan,
        ICmpPredicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
    }
}

/// It uses only the conditions that all of Cranelift's back ends have.
fn compare_floats(code: &Code<'_>, predicate: FCmpPredicate, a: Number, b: Number) -> Number {
    use FCmpPredicate::*;
    let holds = |condition| code.compare_floats(condition, a, b);
    let fails = |opposite| code.not(compare_floats(code, opposite, a, b));
    match predicate {
        False => code.zero(Lane::BOOL),
        Oeq => holds(FloatCC::Equal),
        Ogt => holds(FloatCC::GreaterThan),
        Oge => holds(FloatCC::GreaterThanOrEqual),
        Olt => holds(FloatCC::LessThan),
        Ole => holds(FloatCC::LessThanOrEqual),
        One => code.or(holds(FloatCC::LessThan), holds(FloatCC::GreaterThan)),
        Ord => holds(FloatCC::Ordered),
        Ueq => fails(One),
        Ugt => fails(Ole),
        Uge => fails(Olt),
        Ult => fails(Oge),
        Ule => fails(Ogt),
        Une => holds(FloatCC::NotEqual),
        Uno => holds(FloatCC::Unordered),
        True => fails(False),
    }
}
