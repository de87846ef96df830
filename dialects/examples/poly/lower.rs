//! `--lower-poly`: a polynomial becomes the tensor of its coefficients.

use std::collections::HashMap;

use odessa::Int;
use odessa::prelude::*;
use odessa::rewrite::{Conversion, Pattern, Patterns, TypeConverter};
use odessa_dialects::arith::{self, AddIOp, IndexCastOp, MulIOp, SubIOp};
use odessa_dialects::scf::{ForOp, YieldOp};
use odessa_dialects::tensor::{ExtractOp, FromElementsOp, InsertOp};

use super::dialect::*;

/// Lowers polynomials to arith, scf and tensor.
#[pass(name = "lower-poly")]
pub struct LowerPoly {
    /// Evaluate without a loop up to this degree.
    #[option(default = 2)]
    unroll_degree: usize,
}

impl Pass for LowerPoly {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        let degrees = degrees_of_results(root, ir);
        // The patterns marked `set = LowerPoly`, and two that need something from this pass.
        let patterns = Patterns::of::<LowerPoly>()
            .with(Pattern::converting::<MulOp>("lower_mul", |op, new, rw| {
                lower_mul(op, new, degrees[&op], rw)
            }))
            .with(Pattern::converting::<EvalOp>("lower_eval", |op, new, rw| self.lower_eval(op, new, rw)));
        let types = TypeConverter::new()
            .convert_kind(|cx, poly: &PolyType| Type::tensor(cx, [poly.degree as i64 + 1], Type::I32));
        // `with_signatures` takes care of the functions, calls, branches and loops that pass polynomials on.
        Conversion::new(patterns)
            .illegal_dialect::<Poly>()
            .types(types)
            .with_signatures()
            .apply_partial(root, ir)
    }
}

/// A bound on the degree of each op's result. It knows the ops only through [`Degree`].
fn degrees_of_results(root: Op, ir: &Ir) -> HashMap<Op, usize> {
    let mut degrees = HashMap::new();
    for op in root.walk(ir).filter_map(|op| op.interface::<dyn Degree>(ir)) {
        let of = |value: Value| {
            let known = value.defining_op(ir).and_then(|source| degrees.get(&source).copied());
            known.unwrap_or(PolyType::degree_of(value, ir))
        };
        let degree = op.degree(ir, &of).min(PolyType::degree_of(op.results(ir)[0], ir));
        degrees.insert(*op, degree);
    }
    degrees
}

#[pattern(set = LowerPoly)]
fn lower_constant(op: ConstantOp, rw: &mut Rewriter) -> Rewrite {
    let coefficients = op.value(rw).clone();
    let tensor = constant_like(op.result(rw), |power| coefficients.at(power), rw)?;
    rw.replace(*op, [tensor])
}

#[pattern(set = LowerPoly)]
fn lower_make(op: MakeOp, rw: &mut Rewriter) -> Rewrite {
    let result = op.result(rw);
    let mut elements = op.coefficients(rw).to_vec();
    elements.resize(PolyType::degree_of(result, rw) + 1, arith::ConstantOp::int(rw, Type::I32, 0)?);
    let ty = rw.converted_type(result.ty(rw))?;
    rw.replace_with_new(*op, FromElementsOp::build(elements).result(ty))
}

/// `new` has the op's accessors, which give the operands as tensors.
#[pattern(set = LowerPoly)]
fn lower_add(op: AddOp, new: AddOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    rw.replace_with_new(*op, AddIOp::build(new.lhs(), new.rhs()))
}

#[pattern(set = LowerPoly)]
fn lower_neg(op: NegOp, new: NegOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    let zero = constant_like(op.result(rw), |_| 0, rw)?;
    rw.replace_with_new(*op, SubIOp::build(zero, new.input()))
}

#[pattern(set = LowerPoly)]
fn lower_derivative(op: DerivativeOp, new: DerivativeOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    let zero = constant_like(op.result(rw), |_| 0, rw)?;
    let one = index(1, rw)?;
    let degree = index(PolyType::degree_of(op.result(rw), rw), rw)?;
    let derivative = fold_loop(degree, zero, rw, |power, so_far, b| {
        let above = b.value(AddIOp::build(power, one))?;
        let coefficient = b.value(ExtractOp::build(new.input(), [above]))?;
        let factor = b.value(IndexCastOp::build(above).result(Type::I32))?;
        let scaled = b.value(MulIOp::build(coefficient, factor))?;
        b.value(InsertOp::build(scaled, so_far, [power]))
    })?;
    rw.replace(*op, [derivative])
}

fn lower_mul(op: MulOp, new: MulOpAdaptor, degree: usize, rw: &mut Rewriter) -> Rewrite {
    let zero = constant_like(op.result(rw), |_| 0, rw)?;
    let one = index(1, rw)?;
    let count = index(degree + 1, rw)?;
    let nothing = arith::ConstantOp::int(rw, Type::I32, 0)?;
    let product = fold_loop(count, zero, rw, |power, so_far, b| {
        let terms = b.value(AddIOp::build(power, one))?;
        let coefficient = fold_loop(terms, nothing, b, |left_power, sum, b| {
            let right_power = b.value(SubIOp::build(power, left_power))?;
            let left = b.value(ExtractOp::build(new.lhs(), [left_power]))?;
            let right = b.value(ExtractOp::build(new.rhs(), [right_power]))?;
            let term = b.value(MulIOp::build(left, right))?;
            b.value(AddIOp::build(sum, term))
        })?;
        b.value(InsertOp::build(coefficient, so_far, [power]))
    })?;
    rw.replace(*op, [product])
}

impl LowerPoly {
    /// Horner's rule, from the highest power down.
    fn lower_eval(&self, op: EvalOp, new: EvalOpAdaptor, rw: &mut Rewriter) -> Rewrite {
        let degree = PolyType::degree_of(op.input(rw), rw);
        let highest = index(degree, rw)?;
        let count = index(degree + 1, rw)?;
        let step = |done: Value, sum: Value, b: &mut Builder<'_>| {
            let power = b.value(SubIOp::build(highest, done))?;
            let coefficient = b.value(ExtractOp::build(new.input(), [power]))?;
            let shifted = b.value(MulIOp::build(sum, new.point()))?;
            b.value(AddIOp::build(shifted, coefficient))
        };
        let zero = arith::ConstantOp::int(rw, Type::I32, 0)?;
        let value = if degree <= self.unroll_degree {
            (0..=degree).try_fold(zero, |sum, done| step(index(done, rw)?, sum, rw))?
        } else {
            fold_loop(count, zero, rw, step)?
        };
        rw.replace(*op, [value])
    }
}

fn index(value: usize, b: &mut Builder<'_>) -> Result<Value> {
    arith::ConstantOp::int(b, Type::INDEX, value as i64)
}

/// The tensor for a polynomial of the type of `poly`, which has `coefficient(power)` for each power.
fn constant_like(poly: Value, coefficient: impl Fn(usize) -> i32, rw: &mut Rewriter) -> Result<Value> {
    let values = (0..=PolyType::degree_of(poly, rw)).map(|power| Int::new(32, coefficient(power).into()));
    let elements = Attribute::dense(rw, rw.converted_type(poly.ty(rw))?, values)?;
    rw.value(arith::ConstantOp::build(elements))
}

/// An `scf.for` from 0 to `count` that carries one value. `step` gets the counter and that value, and gives the next.
fn fold_loop(
    count: Value,
    start: Value,
    b: &mut Builder<'_>,
    step: impl FnOnce(Value, Value, &mut Builder<'_>) -> Result<Value>,
) -> Result<Value> {
    let zero = index(0, b)?;
    let one = index(1, b)?;
    let types = [Type::INDEX, start.ty(b)];
    b.value(ForOp::build(zero, count, one, [start]).body_with(types, |b, arguments| {
        let next = step(arguments[0], arguments[1], b)?;
        b.create(YieldOp::build([next])).map(drop)
    }))
}
