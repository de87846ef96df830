//! The dialect: a type, an attribute, an interface and eight ops. Their folds are in `simplify.rs`.

use odessa::inlining::Inliner;
use odessa::interfaces::MaterializeConstant;
use odessa::prelude::*;
use odessa::traits::{ConstantLike, Involution};
use odessa_dialects::arith::Arith;
use odessa_dialects::llvm::Llvm;
use odessa_dialects::scf::Scf;

/// Polynomials whose coefficients are `i32`s that wrap around.
#[dialect(name = "poly", depends = [Arith, Llvm, Scf], traits = [MaterializeConstant, Inliner])]
pub struct Poly;

/// Lets `--inline` move these ops to other functions.
impl Inliner for Poly {}

/// Turns what a fold returns back into an op.
impl MaterializeConstant for Poly {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        match value.get::<Coefficients>(b).cloned() {
            Some(coefficients) => b.value(ConstantOp::build(coefficients).result(ty)).ok(),
            None => Arith.materialize_constant(b, value, ty),
        }
    }
}

/// `!poly.poly<3>` is a polynomial of degree 3 at most. Arithmetic drops the higher powers.
#[type_def(dialect = Poly, name = "poly", format = "`<` $degree `>`", verify = Self::check)]
pub struct PolyType {
    /// The highest power.
    pub degree: usize,
}

impl PolyType {
    const MAX_DEGREE: usize = 4095;

    /// The degree that the type of `value` allows; 0 for a number.
    pub fn degree_of(value: Value, ir: &Ir) -> usize {
        value.ty(ir).get::<PolyType>(ir).map_or(0, |ty| ty.degree)
    }

    fn check(&self, _: &Context) -> Result {
        ensure!(self.degree <= Self::MAX_DEGREE, "the degree can't be above {}", Self::MAX_DEGREE);
        Ok(())
    }
}

/// `#poly.coefficients<1, 0, 5>` is 1 + 5x².
#[attr_def(dialect = Poly, name = "coefficients", format = "`<` $values `>`", normalize = Self::trim)]
pub struct Coefficients {
    /// Lowest power first.
    pub values: Vec<i32>,
}

impl Coefficients {
    /// The coefficient of a power.
    pub fn at(&self, power: usize) -> i32 {
        self.values.get(power).copied().unwrap_or(0)
    }

    /// Equal polynomials become one attribute, which is what lets `--cse` merge them.
    fn trim(&mut self, _: &Context) {
        while self.values.pop_if(|last| *last == 0).is_some() {}
    }
}

/// An op that can tell how high the powers of its result go. The lowering computes no higher ones.
#[interface(results = 1)]
pub trait Degree {
    /// A bound on the degree of its result, where `of` gives one for an operand.
    fn degree(&self, ir: &Ir, of: &dyn Fn(Value) -> usize) -> usize;
}

/// A known polynomial: `poly.constant <1, 0, 5> : !poly.poly<3>`.
#[op(
    dialect = Poly,
    name = "constant",
    traits = [ConstantLike, Pure, Degree],
    format = "$value attr-dict `:` qualified(type($result))",
    verify = Self::check
)]
pub struct ConstantOp {
    value: Attr<Coefficients>,
    result: OpResult<PolyType>,
}

impl ConstantOp {
    fn check(self, ir: &Ir) -> Result {
        check_fits(self.value(ir).values.len(), self.result(ir), ir)
    }
}

impl Degree for ConstantOp {
    fn degree(&self, ir: &Ir, _: &dyn Fn(Value) -> usize) -> usize {
        self.value(ir).values.len().saturating_sub(1)
    }
}

/// A polynomial from its coefficients, lowest power first.
#[op(
    dialect = Poly,
    name = "make",
    traits = [Pure, Degree],
    format = "`(` $coefficients `)` attr-dict `:` qualified(type($result))",
    verify = Self::check,
    fold = Self::folded
)]
pub struct MakeOp {
    coefficients: Vec<Operand<I32>>,
    result: OpResult<PolyType>,
}

impl MakeOp {
    fn check(self, ir: &Ir) -> Result {
        check_fits(self.coefficients(ir).len(), self.result(ir), ir)
    }
}

impl Degree for MakeOp {
    fn degree(&self, ir: &Ir, _: &dyn Fn(Value) -> usize) -> usize {
        self.coefficients(ir).len().saturating_sub(1)
    }
}

fn check_fits(count: usize, result: Value, ir: &Ir) -> Result {
    let room = PolyType::degree_of(result, ir) + 1;
    ensure!(count <= room, "has {count} coefficients, but {} holds only {room}", result.ty(ir));
    Ok(())
}

/// The sum.
#[op(
    dialect = Poly,
    name = "add",
    traits = [Pure, Commutative, SameOperandsAndResultType, Degree],
    format = "$lhs `,` $rhs attr-dict `:` qualified(type($result))",
    fold = Self::folded
)]
pub struct AddOp {
    lhs: Operand<PolyType>,
    rhs: Operand<PolyType>,
    result: OpResult<PolyType>,
}

impl Degree for AddOp {
    fn degree(&self, ir: &Ir, of: &dyn Fn(Value) -> usize) -> usize {
        of(self.lhs(ir)).max(of(self.rhs(ir)))
    }
}

/// The product, without the powers that the type has no room for.
#[op(
    dialect = Poly,
    name = "mul",
    traits = [Pure, Commutative, SameOperandsAndResultType, Degree],
    format = "$lhs `,` $rhs attr-dict `:` qualified(type($result))",
    fold = Self::folded
)]
pub struct MulOp {
    lhs: Operand<PolyType>,
    rhs: Operand<PolyType>,
    result: OpResult<PolyType>,
}

impl Degree for MulOp {
    fn degree(&self, ir: &Ir, of: &dyn Fn(Value) -> usize) -> usize {
        of(self.lhs(ir)) + of(self.rhs(ir))
    }
}

/// The negation. `Involution` is all that it takes for two of these to cancel.
#[op(
    dialect = Poly,
    name = "neg",
    traits = [Pure, Involution, SameOperandsAndResultType, Degree],
    format = "$input attr-dict `:` qualified(type($result))",
    fold = Self::folded
)]
pub struct NegOp {
    input: Operand<PolyType>,
    result: OpResult<PolyType>,
}

impl Degree for NegOp {
    fn degree(&self, ir: &Ir, of: &dyn Fn(Value) -> usize) -> usize {
        of(self.input(ir))
    }
}

/// The derivative. It leaves out `Degree`, so the lowering goes by its type.
#[op(
    dialect = Poly,
    name = "derivative",
    traits = [Pure, SameOperandsAndResultType],
    format = "$input attr-dict `:` qualified(type($result))",
    fold = Self::folded
)]
pub struct DerivativeOp {
    input: Operand<PolyType>,
    result: OpResult<PolyType>,
}

/// The value at a point.
#[op(
    dialect = Poly,
    name = "eval",
    traits = [Pure],
    format = "$input `at` $point attr-dict `:` qualified(type($input))",
    fold = Self::folded
)]
pub struct EvalOp {
    input: Operand<PolyType>,
    point: Operand<I32>,
    result: OpResult<I32>,
}

/// Prints a line with a label and a number.
#[op(dialect = Poly, name = "print", format = "$label `,` $value attr-dict")]
pub struct PrintOp {
    label: Attr<StringAttr>,
    value: Operand<I32>,
}
