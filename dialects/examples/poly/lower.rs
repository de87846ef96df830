//! `--lower-poly`: a polynomial becomes the vector of its coefficients. `--convert-to-llvm` takes it from there.

use std::collections::HashMap;

use odessa::Int;
use odessa::prelude::*;
use odessa::rewrite::{Conversion, Pattern, Patterns, TypeConverter};
use odessa_dialects::arith::{self, AddIOp, MulIOp, SubIOp};
use odessa_dialects::llvm::lower::{ConvertToLlvm, c_string, printf};
use odessa_dialects::llvm::{ExtractElementOp, InsertElementOp};
use odessa_dialects::scf::{ForOp, YieldOp};

use super::dialect::*;

/// Lowers polynomials to arithmetic and loops over vectors.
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
            .convert_kind(|cx, poly: &PolyType| Type::vector(cx, [poly.degree as i64 + 1], Type::I32));
        // `with_signatures` takes care of the functions, calls, branches and loops that pass polynomials on.
        Conversion::new(patterns)
            .illegal_dialect::<Poly>()
            .legal::<PrintOp>()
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
    let vector = constant_like(op.result(rw), |power| coefficients.at(power), rw)?;
    rw.replace(*op, [vector])
}

#[pattern(set = LowerPoly)]
fn lower_make(op: MakeOp, rw: &mut Rewriter) -> Rewrite {
    let mut vector = constant_like(op.result(rw), |_| 0, rw)?;
    for (power, coefficient) in op.coefficients(rw).to_vec().into_iter().enumerate() {
        let power = number(power, rw)?;
        vector = rw.value(InsertElementOp::build(vector, coefficient, power))?;
    }
    rw.replace(*op, [vector])
}

/// `new` has the op's accessors, which give the operands as vectors.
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
    let one = number(1, rw)?;
    let degree = number(PolyType::degree_of(op.result(rw), rw), rw)?;
    let derivative = fold_loop(degree, zero, rw, |power, so_far, b| {
        let above = b.value(AddIOp::build(power, one))?;
        let coefficient = b.value(ExtractElementOp::build(new.input(), above))?;
        let scaled = b.value(MulIOp::build(coefficient, above))?;
        b.value(InsertElementOp::build(so_far, scaled, power))
    })?;
    rw.replace(*op, [derivative])
}

fn lower_mul(op: MulOp, new: MulOpAdaptor, degree: usize, rw: &mut Rewriter) -> Rewrite {
    let zero = constant_like(op.result(rw), |_| 0, rw)?;
    let one = number(1, rw)?;
    let count = number(degree + 1, rw)?;
    let nothing = number(0, rw)?;
    let product = fold_loop(count, zero, rw, |power, so_far, b| {
        let terms = b.value(AddIOp::build(power, one))?;
        let coefficient = fold_loop(terms, nothing, b, |left_power, sum, b| {
            let right_power = b.value(SubIOp::build(power, left_power))?;
            let left = b.value(ExtractElementOp::build(new.lhs(), left_power))?;
            let right = b.value(ExtractElementOp::build(new.rhs(), right_power))?;
            let term = b.value(MulIOp::build(left, right))?;
            b.value(AddIOp::build(sum, term))
        })?;
        b.value(InsertElementOp::build(so_far, coefficient, power))
    })?;
    rw.replace(*op, [product])
}

impl LowerPoly {
    /// Horner's rule, from the highest power down.
    fn lower_eval(&self, op: EvalOp, new: EvalOpAdaptor, rw: &mut Rewriter) -> Rewrite {
        let degree = PolyType::degree_of(op.input(rw), rw);
        let highest = number(degree, rw)?;
        let count = number(degree + 1, rw)?;
        let step = |done: Value, sum: Value, b: &mut Builder<'_>| {
            let power = b.value(SubIOp::build(highest, done))?;
            let coefficient = b.value(ExtractElementOp::build(new.input(), power))?;
            let shifted = b.value(MulIOp::build(sum, new.point()))?;
            b.value(AddIOp::build(shifted, coefficient))
        };
        let zero = number(0, rw)?;
        let value = if degree <= self.unroll_degree {
            (0..=degree).try_fold(zero, |sum, done| step(number(done, rw)?, sum, rw))?
        } else {
            fold_loop(count, zero, rw, step)?
        };
        rw.replace(*op, [value])
    }
}

/// A pattern can also join a shipped pass.
#[pattern(set = ConvertToLlvm)]
fn lower_print(op: PrintOp, new: PrintOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    let label = op.label(rw).to_owned();
    let label = c_string(rw, label)?;
    printf(rw, "%s %d\n", &[label, new.value()])?;
    rw.replace(*op, [])
}

fn number(value: usize, b: &mut Builder<'_>) -> Result<Value> {
    arith::ConstantOp::int(b, Type::I32, value as i64)
}

/// The vector for a polynomial of the type of `poly`, which has `coefficient(power)` for each power.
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
    let zero = number(0, b)?;
    let one = number(1, b)?;
    let types = [Type::I32, start.ty(b)];
    b.value(ForOp::build(zero, count, one, [start]).body_with(types, |b, arguments| {
        let next = step(arguments[0], arguments[1], b)?;
        b.create(YieldOp::build([next])).map(drop)
    }))
}
