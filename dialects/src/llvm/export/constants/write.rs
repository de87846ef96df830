//! The text of a constant.

use odessa::prelude::*;
use odessa::{DenseElementsAttr, Float, FloatFormat, Scalar, VectorType};

use super::Constant;
use crate::llvm::backend::{Filling, Members, deeper, ensure_fits, part};
use crate::llvm::export::Exporter;
use crate::llvm::export::text::Quoted;
use crate::llvm::{PointerType, StructType, TokenType};

impl Exporter<'_> {
    /// Writes it without its type.
    pub(in crate::llvm::export) fn write_constant(
        &mut self,
        constant: &Constant,
        ty: Type,
        out: &mut String,
    ) -> Result {
        let cx = self.ir;
        match constant {
            Constant::Filled(filling) => out.push_str(filled(cx, *filling, ty)),
            Constant::Scalar(scalar) => out.push_str(&scalar_text(cx, scalar, ty)?),
            Constant::Symbolic(text) => out.push_str(text),
            Constant::Dense(..) | Constant::Parts(_) => deeper(|| self.write_aggregate(constant, ty, out))?,
        }
        ensure_fits(out.len())
    }

    pub(super) fn write_typed(&mut self, constant: &Constant, ty: Type, out: &mut String) -> Result {
        out.push_str(&self.ty(ty)?);
        out.push(' ');
        self.write_constant(constant, ty, out)
    }

    fn write_aggregate(&mut self, whole: &Constant, ty: Type, out: &mut String) -> Result {
        let cx = self.ir;
        let Some(members) = Members::of(cx, ty) else { bail!("can't be exported, since {ty} has no parts") };
        let vector = ty.get::<VectorType>(cx);
        if let Constant::Dense(dense, first) = *whole
            && let Some(dense) = dense.get::<DenseElementsAttr>(cx)
        {
            if dense.is_splat(cx) && dense.data.iter().all(|&byte| byte == 0) {
                return self.write_constant(&Constant::Filled(Filling::Zero), ty, out);
            }
            if dense.is_splat(cx) && vector.is_some() {
                out.push_str("splat (");
                self.write_typed(&part(cx, whole, members, 0)?, members.ty(0), out)?;
                out.push(')');
                return Ok(());
            }
            if let (Members::Repeated(Type::I8, count), None) = (members, vector)
                && dense.ty.element_type(cx) == Some(Type::I8)
                && let Some(bytes) = dense.data.get(first as usize..(first + count) as usize)
            {
                *out += &format!("c{}", Quoted(bytes));
                return Ok(());
            }
        }
        ensure!(
            !vector.is_some_and(VectorType::is_scalable),
            "can't be exported, since all elements of a scalable constant must be equal"
        );
        // Each part takes a type, a value and a comma.
        ensure_fits(members.len().saturating_mul(6))?;
        let (open, close) = match ty.get::<StructType>(cx) {
            Some(record) if record.is_packed() => ("<{ ", " }>"),
            Some(_) => ("{ ", " }"),
            None if vector.is_some() => ("<", ">"),
            None => ("[", "]"),
        };
        out.push_str(open);
        for index in 0..members.len() {
            out.push_str(if index == 0 { "" } else { ", " });
            self.write_typed(&part(cx, whole, members, index)?, members.ty(index), out)?;
        }
        out.push_str(close);
        Ok(())
    }
}

fn filled(cx: &Context, filling: Filling, ty: Type) -> &'static str {
    match filling {
        Filling::Undef => "undef",
        Filling::Poison => "poison",
        Filling::Zero if ty.is::<PointerType>(cx) => "null",
        Filling::Zero if ty.is::<TokenType>(cx) => "none",
        Filling::Zero if ty.int_width(cx).is_some() => "0",
        Filling::Zero => "zeroinitializer",
    }
}

/// A number as a constant of the type `ty`, exactly.
pub(in crate::llvm::export) fn scalar_text(cx: &Context, scalar: &Scalar, ty: Type) -> Result<String> {
    let text = match (scalar, ty.int_width(cx)) {
        (Scalar::Int(int), Some(1)) => Some((!int.resize_unsigned(1).is_zero()).to_string()),
        (Scalar::Int(int), Some(width)) => Some(int.resize_signed(width).to_decimal(true)),
        (Scalar::Int(_), None) => None,
        // A float that LLVM lacks is held in an integer.
        (Scalar::Float(float), Some(width)) => {
            (float.format().width() == width).then(|| float.to_bits().to_string())
        }
        (Scalar::Float(float), None) => {
            float_text(*float).filter(|_| ty.float_format(cx) == Some(float.format()))
        }
    };
    text.ok_or_else(|| odessa::error!("can't be exported, since one of its numbers is not of the type {ty}"))
}

fn float_text(float: Float) -> Option<String> {
    let bits = float.to_bits();
    Some(match float.format() {
        FloatFormat::F16 => format!("0xH{bits:04X}"),
        FloatFormat::BF16 => format!("0xR{bits:04X}"),
        FloatFormat::F32 => format!("0x{:016X}", widened(bits as u32)),
        FloatFormat::F64 => format!("0x{bits:016X}"),
        FloatFormat::F80 => format!("0xK{bits:020X}"),
        // The low half comes first.
        FloatFormat::F128 => format!("0xL{:032X}", bits.rotate_left(64)),
        _ => return None,
    })
}

/// LLVM spells a `float` as the `double` of its value. A conversion could change a NaN, so its bits are moved by hand.
fn widened(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let sign = u64::from(bits >> 31) << 63;
    let payload = u64::from(bits & 0x7F_FFFF) << 29;
    sign | f64::INFINITY.to_bits() | payload
}
