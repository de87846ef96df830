//! Comparing values, and choosing between them.

use std::cmp::Ordering;

use odessa::Int;
use odessa::constraints::bool_like;
use odessa::interfaces::Constants;
use odessa::prelude::*;
use odessa::traits::SameTypeOperands;

use crate::llvm::{
    AllocaOp, FCmpPredicate, FastmathFlags, Floats, ICmpPredicate, Integers, Llvm, LlvmType, PointerType,
    Pointers, ScalarOrVector, ZeroAttr,
};

/// Compares integers or pointers.
///
/// ```mlir
/// %less = llvm.icmp "slt" %a, %b : i32
/// ```
#[op(
    dialect = Llvm,
    name = "icmp",
    traits = [Pure, SameTypeOperands],
    format = "custom<Quoted>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)",
    fold = Self::folded
)]
pub struct ICmpOp {
    predicate: Attr<ICmpPredicate>,
    lhs: Operand<AnyOf<(Integers, Pointers)>>,
    rhs: Operand<AnyOf<(Integers, Pointers)>>,
    #[field(computed = bool_like(lhs))]
    res: OpResult<ScalarOrVector<I1>>,
}

impl ICmpOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let predicate = self.predicate(ir);
        let is_never_null = |pointer: Value| {
            let in_default_space =
                pointer.ty(ir).get::<PointerType>(ir).is_some_and(|it| it.address_space == 0);
            in_default_space && pointer.defined_by::<AllocaOp>(ir).is_some()
        };
        let is_null = |constant: Option<Attribute>| constant.is_some_and(|attr| attr.is::<ZeroAttr>(ir));
        let holds = if self.lhs(ir) == self.rhs(ir) {
            predicate.holds_for(Ordering::Equal)
        } else if is_never_null(self.lhs(ir)) && is_null(known.rhs())
            || is_never_null(self.rhs(ir)) && is_null(known.lhs())
        {
            matches!(predicate, ICmpPredicate::Eq | ICmpPredicate::Ne)
                .then_some(predicate == ICmpPredicate::Ne)?
        } else {
            predicate.holds(&known.lhs()?.uniform_int(ir)?, &known.rhs()?.uniform_int(ir)?)
        };
        Attribute::filled(ir, self.res(ir).ty(ir), Int::from_bool(holds))
    }
}

/// Compares floats.
///
/// ```mlir
/// %less = llvm.fcmp "olt" %a, %b : f32
/// ```
#[op(
    dialect = Llvm,
    name = "fcmp",
    traits = [Pure, SameTypeOperands],
    format = "custom<Quoted>($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)"
)]
pub struct FCmpOp {
    predicate: Attr<FCmpPredicate>,
    lhs: Operand<Floats>,
    rhs: Operand<Floats>,
    #[field(name = "fastmathFlags", default = FastmathFlags::None)]
    fastmath_flags: Attr<FastmathFlags>,
    #[field(computed = bool_like(lhs))]
    res: OpResult<ScalarOrVector<I1>>,
}

/// A case of an enum, in quotes.
struct Quoted;

impl Quoted {
    fn parse<E: EnumKind>(p: &mut OpParser<'_>) -> Result<E> {
        let position = p.position();
        let keyword = p.string()?;
        E::from_keyword(&keyword)
            .ok_or_else(|| p.error_at(position, message!("there is no predicate '{keyword}'")))
    }

    fn print<E: EnumKind>(p: &mut OpPrinter<'_>, case: E) {
        E::cases().keywords(case.to_u64()).for_each(|keyword| p.string(keyword));
    }
}

/// One of two values. With a vector as its condition, it chooses each element.
///
/// ```mlir
/// %r = llvm.select %condition, %a, %b : i1, f32
/// ```
#[op(
    dialect = Llvm,
    name = "select",
    traits = [Pure],
    format = "$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($res)",
    fold = Self::folded
)]
pub struct SelectOp {
    condition: Operand<ScalarOrVector<I1>>,
    true_value: Operand<LlvmType>,
    #[field(same_type = true_value)]
    false_value: Operand<LlvmType>,
    #[field(name = "fastmathFlags", default = FastmathFlags::None)]
    fastmath_flags: Attr<FastmathFlags>,
    #[field(same_type = true_value)]
    res: OpResult<LlvmType>,
}

impl SelectOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Value> {
        let takes_first =
            self.true_value(ir) == self.false_value(ir) || !known.condition()?.uniform_int(ir)?.is_zero();
        Some(if takes_first { self.true_value(ir) } else { self.false_value(ir) })
    }
}

/// Its operand or, if that is undefined or poison, some value that is the same at each use.
///
/// ```mlir
/// %fixed = llvm.freeze %x : i32
/// ```
#[op(dialect = Llvm, name = "freeze", traits = [Pure, SameOperandsAndResultType], format = "$val attr-dict `:` type($val)")]
pub struct FreezeOp {
    val: Operand<LlvmType>,
    res: OpResult<LlvmType>,
}
