//! What `--canonicalize` does to polynomials.
//!
//! A fold gives a constant or a value that exists already, and `--sccp` uses it too. A pattern may create ops.

use odessa::interfaces::{Constants, FoldResult};
use odessa::prelude::*;

use super::dialect::{AddOp, Coefficients, ConstantOp, DerivativeOp, EvalOp, MakeOp, MulOp, NegOp, PolyType};

/// The constant of `result`'s type that has `coefficient(power)` for each power.
fn constant_like(result: Value, ir: &Ir, coefficient: impl Fn(usize) -> i32) -> Option<FoldResult> {
    let values = (0..=PolyType::degree_of(result, ir)).map(coefficient).collect();
    Attribute::new(ir, Coefficients { values }).ok().map(FoldResult::from)
}

fn as_i32(constant: Option<Attribute>, ir: &Ir) -> Option<i32> {
    constant?.as_i64(ir)?.try_into().ok()
}

impl MakeOp {
    /// `known` has the op's accessors, which give the constant, if any, in place of each operand.
    pub fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let values = known.coefficients().iter().map(|&each| as_i32(each, ir)).collect::<Option<_>>()?;
        Attribute::new(ir, Coefficients { values }).ok()
    }
}

impl AddOp {
    /// `Commutative` moves a constant to the right, so only that side needs a look for zero.
    pub fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        let b: &Coefficients = known.rhs()?.get(ir)?;
        if b.values.is_empty() {
            return Some(self.lhs(ir).into());
        }
        let a: &Coefficients = known.lhs()?.get(ir)?;
        constant_like(self.result(ir), ir, |power| a.at(power).wrapping_add(b.at(power)))
    }
}

impl MulOp {
    pub fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        let b: &Coefficients = known.rhs()?.get(ir)?;
        match b.values[..] {
            [] => Some(self.rhs(ir).into()),
            [1] => Some(self.lhs(ir).into()),
            _ => {
                let a: &Coefficients = known.lhs()?.get(ir)?;
                constant_like(self.result(ir), ir, |power| {
                    (0..=power).map(|i| a.at(i).wrapping_mul(b.at(power - i))).fold(0, i32::wrapping_add)
                })
            }
        }
    }
}

impl NegOp {
    pub fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        let a: &Coefficients = known.input()?.get(ir)?;
        constant_like(self.result(ir), ir, |power| a.at(power).wrapping_neg())
    }
}

impl DerivativeOp {
    pub fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        let a: &Coefficients = known.input()?.get(ir)?;
        constant_like(self.result(ir), ir, |power| a.at(power + 1).wrapping_mul(power as i32 + 1))
    }
}

impl EvalOp {
    pub fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let a = known.input()?.get::<Coefficients>(ir)?;
        let x = as_i32(known.point(), ir)?;
        let value = a.values.iter().rfold(0_i32, |sum, &each| sum.wrapping_mul(x).wrapping_add(each));
        Some(Attribute::int(ir, Type::I32, value.into()))
    }
}

/// `p + -p` is `0`.
#[pattern]
fn cancel_negation(op: AddOp, rw: &mut Rewriter) -> Rewrite {
    let negation: NegOp = rw.producer(op.rhs(rw))?;
    require(negation.input(rw) == op.lhs(rw))?;
    let zero = ConstantOp::build(Coefficients { values: Vec::new() });
    rw.replace_with_new(*op, zero.result(op.result(rw).ty(rw)))
}

/// `p·q + p·r` is `p·(q + r)`, which saves a product unless something else needs it.
#[pattern]
fn factor_out(op: AddOp, rw: &mut Rewriter) -> Rewrite {
    let left: MulOp = rw.producer(op.lhs(rw))?;
    let right: MulOp = rw.producer(op.rhs(rw))?;
    require(left.lhs(rw) == right.lhs(rw))?;
    require(op.operands(rw).iter().all(|product| product.only_use(rw).is_some()))?;
    let sum = rw.value(AddOp::build(left.rhs(rw), right.rhs(rw)))?;
    rw.replace_with_new(*op, MulOp::build(left.lhs(rw), sum))
}
