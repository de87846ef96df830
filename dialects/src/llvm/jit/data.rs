//! The bytes that a global variable starts with.

use odessa::prelude::*;
use odessa::{DenseElementsAttr, Int, Scalar, VectorType};

use super::Env;
use super::constants::{Address, Constant, bits_of};
use super::shapes::Lane;
use super::symbols::Symbol;
use crate::llvm::backend::{Evaluator, Fields, Members, deeper, ensure_fits, part, returned_by};

pub(super) struct Variable<'a> {
    pub symbol: Symbol<'a>,
    pub size: u64,
    pub alignment: u64,
    /// Empty if all are zero.
    pub bytes: Vec<u8>,
    /// The addresses that the linker fills in.
    pub pointers: Vec<Hole<'a>>,
    /// Those that it can't, such as differences. They are written when the program starts.
    pub patches: Vec<Hole<'a>>,
}

/// Where an address goes in a variable.
pub(super) struct Hole<'a> {
    pub offset: u64,
    pub lane: Lane,
    pub address: Address<'a>,
}

impl<'a> Variable<'a> {
    pub fn of(symbol: Symbol<'a>, env: Env<'a>) -> Result<Self> {
        let fields = env.fields(symbol.op);
        let ty = fields.require("global_type", Fields::ty)?;
        let (size, alignment) = size_and_alignment(symbol, env)?;
        ensure_fits(size)?;
        let mut variable = Variable {
            symbol,
            size,
            alignment,
            bytes: Vec::new(),
            pointers: Vec::new(),
            patches: Vec::new(),
        };
        let initial = match (fields.attr("value"), returned_by(symbol.op, env.ir)) {
            (Some(value), _) => env.constants().literal(value, ty)?,
            (None, Some(value)) => env.constants().evaluate(value)?,
            (None, None) => Constant::UNDEF,
        };
        variable.write(&initial, ty, 0, env)?;
        Ok(variable)
    }

    fn write(&mut self, constant: &Constant<'a>, ty: Type, offset: u64, env: Env<'a>) -> Result {
        match constant {
            Constant::Filled(_) => {}
            Constant::Scalar(scalar) => {
                let mut bytes = Vec::new();
                match scalar {
                    Scalar::Int(int) => int.write_le_bytes(&mut bytes),
                    Scalar::Float(float) => {
                        Int::from_u128(float.format().width(), float.to_bits()).write_le_bytes(&mut bytes)
                    }
                }
                ensure!(
                    bytes.len() as u64 == env.shapes.layout(ty)?.size(),
                    "can't be compiled, since one of its numbers is not of the type {ty}"
                );
                self.bytes_from(offset)[..bytes.len()].copy_from_slice(&bytes);
            }
            Constant::Symbolic(address) => {
                self.add_hole(Hole { offset, lane: Lane::of(env.ir, ty)?, address: *address })?
            }
            Constant::Dense(..) | Constant::Parts(_) => {
                deeper(|| self.write_members(constant, ty, offset, env))?
            }
        }
        Ok(())
    }

    fn write_members(&mut self, whole: &Constant<'a>, ty: Type, offset: u64, env: Env<'a>) -> Result {
        let cx = env.ir;
        let Some(members) = Members::of(cx, ty) else { bail!("can't be compiled, since {ty} has no parts") };
        let is_zero =
            |dense: &DenseElementsAttr| dense.is_splat(cx) && dense.data.iter().all(|&byte| byte == 0);
        if matches!(whole, Constant::Dense(dense, _) if dense.get(cx).is_some_and(is_zero))
            || env.shapes.layout(ty)?.size() == 0
        {
            return Ok(());
        }
        let packed_width = ty.get::<VectorType>(cx).and_then(|vector| vector.element.int_width(cx));
        for index in 0..members.len() {
            match (part(cx, whole, members, index)?, packed_width) {
                // The integers of a vector have no gaps between them.
                (Constant::Scalar(scalar), Some(width @ ..=128)) => {
                    self.write_bits(bits_of(&scalar), offset * 8 + index * u64::from(width), width)
                }
                (member, _) => {
                    let start = offset + env.shapes.offset(ty, members, index)?;
                    self.write(&member, members.ty(index), start, env)?
                }
            }
        }
        Ok(())
    }

    fn write_bits(&mut self, bits: u128, first: u64, width: u32) {
        for bit in (0..width).filter(|bit| bits >> bit & 1 == 1) {
            let position = first + u64::from(bit);
            self.bytes_from(position / 8)[0] |= 1 << (position % 8);
        }
    }

    fn bytes_from(&mut self, offset: u64) -> &mut [u8] {
        self.bytes.resize(self.size as usize, 0);
        &mut self.bytes[offset as usize..]
    }

    fn add_hole(&mut self, hole: Hole<'a>) -> Result {
        let Address { symbol, addend, minus } = hole.address;
        ensure!(
            !symbol.is_thread_local && !minus.is_some_and(|minus| minus.is_thread_local),
            "can't start with the address of a thread-local variable, which is no constant"
        );
        self.bytes_from(0);
        if hole.lane == Lane::WORD && minus.is_none() && (0..1 << 31).contains(&addend) {
            self.pointers.push(hole);
        } else {
            ensure!(
                !self.symbol.is_thread_local,
                "is thread-local, so it can start only with plain addresses"
            );
            self.patches.push(hole);
        }
        Ok(())
    }
}

pub(super) fn size_and_alignment(variable: Symbol<'_>, env: Env<'_>) -> Result<(u64, u64)> {
    let fields = env.fields(variable.op);
    let layout = env.shapes.layout(fields.require("global_type", Fields::ty)?)?;
    let alignment = layout.alignment().max(fields.int("alignment").unwrap_or(1) as u64);
    ensure!(alignment.is_power_of_two(), "has the alignment {alignment}, which is no power of two");
    ensure_fits(alignment)?;
    Ok((layout.stride(), alignment))
}
