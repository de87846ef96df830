//! Arithmetic on plain numbers, for most of which LLVM has no constant expression.

use odessa::prelude::*;
use odessa::{Int, Scalar};

use super::Constant;
use crate::llvm::ICmpPredicate;
use crate::llvm::backend::Fields;

pub(super) fn compute<S>(
    name: &str,
    fields: Fields<'_>,
    ty: Type,
    operands: &[Constant<S>],
) -> Option<Scalar> {
    use Constant::Scalar as Number;
    let cx = fields.ir;
    Some(match operands {
        [Number(Scalar::Int(left)), Number(Scalar::Int(right))] => {
            compute_integers(name, fields, left, right)?.into()
        }
        [Number(Scalar::Float(left)), Number(Scalar::Float(right))] => match name {
            "fadd" => (*left + *right).into(),
            "fsub" => (*left - *right).into(),
            "fmul" => (*left * *right).into(),
            "fdiv" => (*left / *right).into(),
            _ => return None,
        },
        [Number(Scalar::Int(int))] => match name {
            "zext" | "trunc" => int.resize_unsigned(ty.int_width(cx)?).into(),
            "sext" => int.resize_signed(ty.int_width(cx)?).into(),
            "sitofp" | "uitofp" => {
                odessa::Float::from_int(ty.float_format(cx)?, int, name == "sitofp").0.into()
            }
            _ => return None,
        },
        [Number(Scalar::Float(float))] => match name {
            "fneg" => (-*float).into(),
            "fpext" | "fptrunc" => {
                float.convert(ty.float_format(cx)?, odessa::Rounding::NearestEven).0.into()
            }
            "fptosi" | "fptoui" => float.to_int(ty.int_width(cx)?, name == "fptosi")?.into(),
            _ => return None,
        },
        _ => return None,
    })
}

fn compute_integers(name: &str, fields: Fields<'_>, left: &Int, right: &Int) -> Option<Int> {
    let shift = || right.to_u64().filter(|&bits| bits < left.width().into()).map(|bits| bits as u32);
    Some(match name {
        "add" => left.wrapping_add(right),
        "sub" => left.wrapping_sub(right),
        "mul" => left.wrapping_mul(right),
        "and" => left.and(right),
        "or" => left.or(right),
        "xor" => left.xor(right),
        "shl" => left.shift_left(shift()?),
        "lshr" => left.shift_right_unsigned(shift()?),
        "ashr" => left.shift_right_signed(shift()?),
        "sdiv" | "udiv" => left.checked_div(right, name == "sdiv")?,
        "srem" | "urem" => left.checked_rem(right, name == "srem")?,
        "icmp" => {
            use ICmpPredicate::*;
            let predicate = fields.read::<ICmpPredicate>("predicate")?;
            let order = left.compare(right, matches!(predicate, Slt | Sle | Sgt | Sge));
            Int::from_bool(match predicate {
                Eq => order.is_eq(),
                Ne => order.is_ne(),
                Slt | Ult => order.is_lt(),
                Sle | Ule => order.is_le(),
                Sgt | Ugt => order.is_gt(),
                Sge | Uge => order.is_ge(),
            })
        }
        _ => return None,
    })
}
