//! Arithmetic on `index`, whose width depends on the target.
//!
//! An op folds only where the result is the same on 32-bit and on 64-bit targets.

use std::cmp::Ordering;

use odessa::Int;
use odessa::constraints::IndexAttr;
use odessa::inlining::Inliner;
use odessa::interfaces::{Cast, Constants, FoldResult, MaterializeConstant};
use odessa::interfaces::{ConditionallySpeculatable, Speculatability};
use odessa::prelude::*;
use odessa::text::Names;
use odessa::traits::{ConstantLike, NoMemoryEffect};

use crate::shared::integers::Sign::{self, Signed, Unsigned};
use crate::shared::integers::{IntOp, comparisons};

/// Arithmetic on `index`, whose width depends on the target.
#[dialect(name = "index", traits = [MaterializeConstant, Inliner])]
pub struct IndexDialect;

impl Inliner for IndexDialect {}

impl MaterializeConstant for IndexDialect {
    fn materialize_constant(&self, b: &mut Builder<'_>, value: Attribute, ty: Type) -> Option<Value> {
        match ty {
            _ if value.ty(b) != Some(ty) => None,
            Type::I1 => b.value(BoolConstantOp::build(value.as_bool()?)).ok(),
            Type::INDEX => b.value(ConstantOp::build(value.as_i64(b)?)).ok(),
            _ => None,
        }
    }
}

/// The value on a 32-bit target.
fn narrow(value: &Int) -> Int {
    value.resize_unsigned(32)
}

/// Declares ops of two indices.
macro_rules! binary_ops {
    ($($(#[$doc:meta])* $op:ident { name: $name:literal, traits: [$($trait:path),*], computes: $rule:expr })*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = index.", $name, " %a, %b\n```")]
        #[op(dialect = IndexDialect, name = $name, traits = [$($trait),*], format = "$lhs `,` $rhs attr-dict", fold = Self::folded)]
        pub struct $op {
            lhs: Operand<Index>,
            rhs: Operand<Index>,
            result: OpResult<Index>,
        }

        impl $op {
            const RULE: IntOp = $rule;

            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<FoldResult> {
                fold(ir, Self::RULE, [self.lhs(ir), self.rhs(ir)], [known.lhs(), known.rhs()])
            }
        }
    )*};
}

binary_ops! {
    /// Adds.
    AddOp { name: "add", traits: [Pure, Commutative], computes: IntOp::Add }
    /// Subtracts.
    SubOp { name: "sub", traits: [Pure], computes: IntOp::Sub }
    /// Multiplies.
    MulOp { name: "mul", traits: [Pure, Commutative], computes: IntOp::Mul }
    /// Divides as signed, rounding towards zero.
    DivSOp { name: "divs", traits: [NoMemoryEffect, ConditionallySpeculatable], computes: IntOp::Div(Signed) }
    /// Divides as unsigned, rounding down.
    DivUOp { name: "divu", traits: [NoMemoryEffect, ConditionallySpeculatable], computes: IntOp::Div(Unsigned) }
    /// Divides as signed, rounding up.
    CeilDivSOp { name: "ceildivs", traits: [NoMemoryEffect, ConditionallySpeculatable], computes: IntOp::CeilDiv(Signed) }
    /// Divides as unsigned, rounding up.
    CeilDivUOp { name: "ceildivu", traits: [NoMemoryEffect, ConditionallySpeculatable], computes: IntOp::CeilDiv(Unsigned) }
    /// Divides as signed, rounding down.
    FloorDivSOp { name: "floordivs", traits: [NoMemoryEffect, ConditionallySpeculatable], computes: IntOp::FloorDiv }
    /// What `index.divs` leaves over.
    RemSOp { name: "rems", traits: [NoMemoryEffect, ConditionallySpeculatable], computes: IntOp::Rem(Signed) }
    /// What `index.divu` leaves over.
    RemUOp { name: "remu", traits: [NoMemoryEffect, ConditionallySpeculatable], computes: IntOp::Rem(Unsigned) }
    /// The greater operand, as signed.
    MaxSOp { name: "maxs", traits: [Pure, Commutative], computes: IntOp::Max(Signed) }
    /// The greater operand, as unsigned.
    MaxUOp { name: "maxu", traits: [Pure, Commutative], computes: IntOp::Max(Unsigned) }
    /// The lesser operand, as signed.
    MinSOp { name: "mins", traits: [Pure, Commutative], computes: IntOp::Min(Signed) }
    /// The lesser operand, as unsigned.
    MinUOp { name: "minu", traits: [Pure, Commutative], computes: IntOp::Min(Unsigned) }
    /// Shifts left. Shifting by the width or more gives poison.
    ShlOp { name: "shl", traits: [Pure], computes: IntOp::Shl }
    /// Shifts right, filling with the sign. Shifting by the width or more gives poison.
    ShrSOp { name: "shrs", traits: [Pure], computes: IntOp::Shr(Signed) }
    /// Shifts right, filling with zeros. Shifting by the width or more gives poison.
    ShrUOp { name: "shru", traits: [Pure], computes: IntOp::Shr(Unsigned) }
    /// The bits that both operands have.
    AndOp { name: "and", traits: [Pure, Commutative], computes: IntOp::And }
    /// The bits that either operand has.
    OrOp { name: "or", traits: [Pure, Commutative], computes: IntOp::Or }
    /// The bits that just one operand has.
    XOrOp { name: "xor", traits: [Pure, Commutative], computes: IntOp::Xor }
}

/// A division may be speculated if its divisor is a constant that can't make it trap.
macro_rules! divisions {
    ($($op:ident),*) => {$(
        impl ConditionallySpeculatable for $op {
            fn speculatability(&self, ir: &Ir) -> Speculatability {
                // A divisor that is safe in its lower half is safe as a whole.
                Self::RULE.speculatability(self.rhs(ir).constant_int(ir).map(|divisor| Int::new(32, divisor)))
            }
        }
    )*};
}
divisions!(DivSOp, DivUOp, CeilDivSOp, CeilDivUOp, FloorDivSOp, RemSOp, RemUOp);

fn fold(ir: &Ir, rule: IntOp, operands: [Value; 2], known: [Option<Attribute>; 2]) -> Option<FoldResult> {
    match known.map(|constant| constant?.uniform_int(ir)) {
        [Some(a), Some(b)] => {
            let on_32_bits = rule.evaluate(&narrow(&a), &narrow(&b))?;
            let value = rule.evaluate(&a, &b).filter(|value| narrow(value) == on_32_bits)?;
            Attribute::filled(ir, Type::INDEX, value).map(FoldResult::from)
        }
        [_, right] => rule.simplify(ir, operands, right.as_ref()),
    }
}

/// Declares casts between `index` and an integer.
macro_rules! casts {
    ($($(#[$doc:meta])* $op:ident { name: $name:literal, extends: $sign:expr })*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n```mlir\n%r = index.", $name, " %a : i32 to index\n```")]
        #[op(
            dialect = IndexDialect,
            name = $name,
            traits = [Pure, Cast],
            format = "$input attr-dict `:` type($input) `to` type($output)",
            fold = Self::folded
        )]
        pub struct $op {
            input: Operand<AnyOf<(AnyInteger, Index)>>,
            output: OpResult<AnyOf<(AnyInteger, Index)>>,
        }

        impl Cast for $op {
            fn can_cast(&self, _: &Context, from: &[Type], to: &[Type]) -> bool {
                (from == [Type::INDEX]) != (to == [Type::INDEX])
            }

            fn rule(&self) -> Option<&'static str> {
                Some("exactly one of the types must be index")
            }
        }

        impl $op {
            fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
                fold_cast(ir, &known.input()?.uniform_int(ir)?, self.output(ir).ty(ir), $sign)
            }
        }
    )*};
}

casts! {
    /// Converts to or from `index`, widening with the sign.
    CastSOp { name: "casts", extends: Signed }
    /// Converts to or from `index`, widening with zeros.
    CastUOp { name: "castu", extends: Unsigned }
}

fn fold_cast(cx: &Context, value: &Int, to: Type, sign: Sign) -> Option<Attribute> {
    let width = to.int_width(cx)?;
    let result = sign.resize(value, width);
    let same_everywhere = to == Type::INDEX || sign.resize(&narrow(value), width) == result;
    Attribute::filled(cx, to, same_everywhere.then_some(result)?)
}

comparisons! {
    /// What `index.cmp` tests.
    #[enum_def(dialect = IndexDialect, name = "cmp_predicate", format = "$value")]
    CmpPredicate
}

/// Compares.
///
/// ```mlir
/// %less = index.cmp ult(%a, %b)
/// ```
#[op(dialect = IndexDialect, name = "cmp", traits = [Pure], format = "`` $pred `(` $lhs `,` $rhs `)` attr-dict", fold = Self::folded)]
pub struct CmpOp {
    /// The test.
    pred: Attr<CmpPredicate>,
    lhs: Operand<Index>,
    rhs: Operand<Index>,
    result: OpResult<I1>,
}

impl CmpOp {
    fn folded(self, known: Constants<Self>, ir: &Ir) -> Option<Attribute> {
        let pred = self.pred(ir);
        if self.lhs(ir) == self.rhs(ir) {
            return Some(Attribute::bool(pred.holds_for(Ordering::Equal)));
        }
        let a = known.lhs()?.uniform_int(ir)?;
        let b = known.rhs()?.uniform_int(ir)?;
        let holds = pred.holds(&a, &b);
        (holds == pred.holds(&narrow(&a), &narrow(&b))).then_some(Attribute::bool(holds))
    }
}

/// How many bits `index` has on the target.
///
/// ```mlir
/// %bits = index.sizeof
/// ```
#[op(dialect = IndexDialect, name = "sizeof", traits = [Pure], format = "attr-dict")]
pub struct SizeOfOp {
    result: OpResult<Index>,
}

/// A constant `index`.
///
/// ```mlir
/// %four = index.constant 4
/// ```
#[op(dialect = IndexDialect, name = "constant", traits = [ConstantLike, Pure], format = "attr-dict $value", names = Self::suggest_name)]
pub struct ConstantOp {
    value: Attr<IndexAttr>,
    result: OpResult<Index>,
}

impl ConstantOp {
    fn suggest_name(self, ir: &Ir, names: &mut Names) {
        names.set(self.result(ir), format_args!("idx{}", self.value(ir)));
    }
}

/// A constant `i1`, which is what a comparison folds to.
///
/// ```mlir
/// %yes = index.bool.constant true
/// ```
#[op(dialect = IndexDialect, name = "bool.constant", traits = [ConstantLike, Pure], format = "attr-dict $value", names = Self::suggest_name)]
pub struct BoolConstantOp {
    value: Attr<BoolAttr>,
    result: OpResult<I1>,
}

impl BoolConstantOp {
    fn suggest_name(self, ir: &Ir, names: &mut Names) {
        names.set(self.result(ir), self.value(ir));
    }
}
