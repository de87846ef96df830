//! Comparing and choosing.

use std::cmp::Ordering;

use odessa::Int;
use odessa::constraints::bool_like;
use odessa::interfaces::{Constants, FoldResult};
use odessa::prelude::*;
use odessa::traits::{ElementwiseMappable, SameTypeOperands};

use super::{Arith, BoolLike, CmpFPredicate, CmpIPredicate, FastMath, FloatLike, IntegerLike};

/// Compares integers.
///
/// ```mlir
/// %less = arith.cmpi slt, %a, %b : i32
/// ```
#[op(
    dialect = Arith,
    name = "cmpi",
    traits = [Pure, SameTypeOperands, ElementwiseMappable],
    format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    fold = Self::folded
)]
pub struct CmpIOp {
    /// The test.
    predicate: Attr<CmpIPredicate>,
    /// The left operand.
    lhs: Operand<IntegerLike>,
    /// The right operand.
    rhs: Operand<IntegerLike>,
    /// Whether the test holds.
    #[field(computed = bool_like(lhs))]
    result: OpResult<BoolLike>,
}

impl CmpIOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let holds = if self.lhs(ir) == self.rhs(ir) {
            self.predicate(ir).holds_for(Ordering::Equal)
        } else {
            self.predicate(ir).holds(&known.lhs()?.uniform_int(ir)?, &known.rhs()?.uniform_int(ir)?)
        };
        Attribute::filled(ir, self.result(ir).ty(ir), Int::from_bool(holds))
    }
}

/// Compares floats.
///
/// ```mlir
/// %less = arith.cmpf olt, %a, %b : f32
/// ```
#[op(
    dialect = Arith,
    name = "cmpf",
    traits = [Pure, SameTypeOperands, ElementwiseMappable],
    format = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)",
    fold = Self::folded
)]
pub struct CmpFOp {
    /// The test.
    predicate: Attr<CmpFPredicate>,
    /// The left operand.
    lhs: Operand<FloatLike>,
    /// The right operand.
    rhs: Operand<FloatLike>,
    /// What the op may assume.
    #[field(default = FastMath::None)]
    fastmath: Attr<FastMath>,
    /// Whether the test holds.
    #[field(computed = bool_like(lhs))]
    result: OpResult<BoolLike>,
}

impl CmpFOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let sides = [known.lhs(), known.rhs()].map(|side| side?.uniform_float(ir));
        let order = match sides {
            _ if sides.iter().flatten().any(|&side| !self.fastmath(ir).allows(side)) => return None,
            [Some(a), Some(b)] => a.compare(b),
            [Some(one), None] | [None, Some(one)] if one.is_nan() => None,
            _ => return None,
        };
        Attribute::filled(ir, self.result(ir).ty(ir), Int::from_bool(self.predicate(ir).holds_for(order)))
    }
}

/// Chooses between two values: as a whole by an `i1`, or element by element.
///
/// ```mlir
/// %r = arith.select %condition, %a, %b : i32
/// %v = arith.select %mask, %x, %y : vector<4xi1>, vector<4xf32>
/// ```
#[op(
    dialect = Arith,
    name = "select",
    traits = [Pure, ElementwiseMappable],
    format = "$condition `,` $true_value `,` $false_value attr-dict `:` custom<SelectTypes>(type($condition), type($result))",
    verify = Self::check,
    fold = Self::folded
)]
pub struct SelectOp {
    /// What decides.
    condition: Operand<BoolLike>,
    /// The choice where it is true.
    #[field(same_type = result)]
    true_value: Operand,
    /// The choice where it is false.
    #[field(same_type = result)]
    false_value: Operand,
    /// What was chosen.
    result: OpResult,
}

impl SelectOp {
    fn check(self, ir: &Ir) -> Result {
        let condition = self.condition(ir).ty(ir);
        let result = self.result(ir).ty(ir);
        ensure!(
            condition == Type::I1 || Some(condition) == bool_like(ir, result),
            "needs a condition that is i1, or i1 in the shape of {result}, but got {condition}"
        );
        Ok(())
    }

    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
        let yes = self.true_value(ir);
        let no = self.false_value(ir);
        let bit = |constant: Option<Attribute>| {
            constant?.uniform_int(ir).filter(|value| value.width() == 1).map(|bit| bit.is_one())
        };
        let chosen = match (bit(known.condition()), bit(known.true_value()), bit(known.false_value())) {
            _ if yes == no => yes,
            (Some(true), ..) => yes,
            (Some(false), ..) => no,
            (None, Some(true), Some(false)) if self.condition(ir).ty(ir) == yes.ty(ir) => self.condition(ir),
            _ => return None,
        };
        Some(chosen.into())
    }
}

/// The result's type, after the condition's unless that is `i1`.
struct SelectTypes;

impl SelectTypes {
    fn parse(p: &mut OpParser<'_>) -> Result<(Type, Type)> {
        let first = p.ty()?;
        Ok(if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) })
    }

    fn print(p: &mut OpPrinter<'_>, condition: Type, result: Type) {
        if condition == Type::I1 { p.ty(result) } else { p.types([condition, result]) }
    }
}
