//! Arithmetic modulo a number.

use odessa::prelude::*;
use odessa_dialects::arith::Arith;

/// Arithmetic modulo a number.
#[dialect(name = "zmod", depends = [Arith])]
pub struct ZMod;

/// A remainder.
#[type_def(dialect = ZMod, name = "int", format = "`<` $modulus `>`", verify = Self::check)]
pub struct IntType {
    /// What it is the remainder by.
    pub modulus: u32,
}

impl IntType {
    fn check(&self, _: &Context) -> Result {
        ensure!(self.modulus >= 2, "a modulus must be at least 2, not {}", self.modulus);
        Ok(())
    }
}

/// The remainder of an unsigned integer.
#[op(dialect = ZMod, name = "wrap", traits = [Pure], format = "$input attr-dict `:` type($result)")]
pub struct WrapOp {
    input: Operand<I64>,
    result: OpResult<IntType>,
}

/// A remainder as an integer.
#[op(dialect = ZMod, name = "unwrap", traits = [Pure], format = "$input attr-dict `:` type($input)")]
pub struct UnwrapOp {
    input: Operand<IntType>,
    result: OpResult<I64>,
}

/// Multiplies.
#[op(
    dialect = ZMod,
    name = "mul",
    traits = [Pure, Commutative, SameOperandsAndResultType],
    format = "$lhs `,` $rhs attr-dict `:` type($result)"
)]
pub struct MulOp {
    lhs: Operand<IntType>,
    rhs: Operand<IntType>,
    result: OpResult<IntType>,
}

fn main() -> std::process::ExitCode {
    odessa::opt_main()
}

use odessa::interfaces::Constants;

/// Raises to a constant power.
#[op(
    dialect = ZMod,
    name = "pow",
    traits = [Pure, SameOperandsAndResultType],
    format = "$base `to` $exponent attr-dict `:` type($result)",
    verify = Self::check,
    fold = Self::folded
)]
pub struct PowOp {
    base: Operand<IntType>,
    exponent: Attr<I64Attr>,
    result: OpResult<IntType>,
}

impl PowOp {
    fn check(self, ir: &Ir) -> Result {
        ensure!(self.exponent(ir) >= 1, "needs a positive exponent, but has {}", self.exponent(ir));
        Ok(())
    }

    fn folded(self, _: Constants<Self>, ir: &Ir) -> Option<Value> {
        (self.exponent(ir) == 1).then(|| self.base(ir))
    }
}

/// Halves the exponent by squaring the base, until the fold takes over.
#[pattern]
fn square_and_multiply(op: PowOp, rw: &mut Rewriter) -> Rewrite {
    let base = op.base(rw);
    let exponent = op.exponent(rw);
    require(exponent > 1)?;
    let square = rw.value(MulOp::build(base, base))?;
    let even = rw.value(PowOp::build(square, exponent / 2))?;
    let power = if exponent % 2 == 0 { even } else { rw.value(MulOp::build(even, base))? };
    rw.replace(*op, [power])
}

use odessa::rewrite::{Conversion, Patterns, TypeConverter};
use odessa_dialects::arith;

/// Lowers `zmod` to `arith`. Run `--canonicalize` first, which takes powers apart.
#[pass(name = "lower-zmod")]
pub struct LowerZMod;

impl Pass for LowerZMod {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        Conversion::new(Patterns::of::<Self>())
            .types(TypeConverter::new().convert_kind(|_, _: &IntType| Ok(Type::I64)))
            .illegal_dialect::<ZMod>()
            .with_signatures()
            .apply_partial(root, ir)
    }
}

/// Replaces the op that gives `result` with the remainder of `value`.
fn reduce(op: Op, result: Value, value: Value, rw: &mut Rewriter) -> Rewrite {
    let modulus = result.ty(rw).get::<IntType>(rw).ok_or(NoMatch)?.modulus;
    let modulus = arith::ConstantOp::int(rw, Type::I64, modulus.into())?;
    rw.replace_with_new(op, arith::RemUIOp::build(value, modulus))
}

#[pattern(set = LowerZMod)]
fn lower_wrap(op: WrapOp, new: WrapOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    reduce(*op, op.result(rw), new.input(), rw)
}

#[pattern(set = LowerZMod)]
fn lower_mul(op: MulOp, new: MulOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    let product = rw.value(arith::MulIOp::build(new.lhs(), new.rhs()))?;
    reduce(*op, op.result(rw), product, rw)
}

#[pattern(set = LowerZMod)]
fn lower_unwrap(op: UnwrapOp, new: UnwrapOpAdaptor, rw: &mut Rewriter) -> Rewrite {
    rw.replace(*op, [new.input()])
}
