//! Constants that hold addresses, and the arithmetic of `llvm.getelementptr`.

use odessa::prelude::*;
use odessa::{Float, Int, Scalar, Text};

use super::Env;
use super::shapes::Lane;
use super::symbols::{Kind, Symbol};
use crate::llvm::backend::{self, Evaluator, Fields, Filling, Members, deeper, returned_by};
use crate::llvm::{BlockAddressAttr, GepIndex, GepOp};

pub(super) type Constant<'a> = backend::Constant<Address<'a>>;

/// `symbol + addend - minus`, cut to the width of its type.
#[derive(Clone, Copy)]
pub(super) struct Address<'a> {
    pub symbol: Symbol<'a>,
    pub addend: i64,
    pub minus: Option<Symbol<'a>>,
}

/// Works out constants.
pub(super) struct Constants<'a> {
    env: Env<'a>,
    /// The aliases whose meaning is being worked out.
    open_aliases: Vec<Op>,
}

/// How far `llvm.getelementptr` moves: a number of bytes, and each of some values times its stride.
#[derive(Default)]
pub(super) struct Displacement {
    pub fixed: u64,
    pub scaled: Vec<(Value, u64)>,
}

/// What stands for the address of the block with this tag. Only `llvm.indirectbr` looks at it, and it is never null.
pub(super) fn block_address(tag: u32) -> u64 {
    u64::from(tag) + 1
}

/// The bits of a number of up to 128 bits.
pub(super) fn bits_of(scalar: &Scalar) -> u128 {
    match scalar {
        Scalar::Int(int) => int.resize_unsigned(128).to_u128().unwrap_or(0),
        Scalar::Float(float) => float.to_bits(),
    }
}

impl<'a> Env<'a> {
    pub fn constants(self) -> Constants<'a> {
        Constants { env: self, open_aliases: Vec::new() }
    }

    pub fn displacement(self, gep: GepOp) -> Result<Displacement> {
        let mut sum = Displacement::default();
        let mut ty = gep.elem_type(self.ir);
        for (position, index) in gep.indices(self.ir).enumerate() {
            let members =
                if position == 0 { Some(Members::Repeated(ty, 0)) } else { Members::of(self.ir, ty) };
            let Some(members) = members else { bail!("goes into {ty}, which has no parts") };
            match index {
                // It moves nowhere, even over a type that has no size.
                GepIndex::Constant(0) => ty = members.ty(0),
                GepIndex::Constant(index) => {
                    let index = i64::from(index).cast_unsigned();
                    sum.fixed = sum.fixed.wrapping_add(self.shapes.offset(ty, members, index)?);
                    ty = members.ty(index);
                }
                GepIndex::Dynamic(value) => {
                    sum.scaled.push((value, self.shapes.offset(ty, members, 1)?));
                    ty = members.ty(0);
                }
            }
        }
        Ok(sum)
    }
}

impl<'a> Evaluator<'a> for Constants<'a> {
    type Symbolic = Address<'a>;

    fn ir(&self) -> &'a Ir {
        self.env.ir
    }

    fn address(&mut self, name: &Text) -> Result<Constant<'a>> {
        let symbol = self.env.symbols.require(name)?;
        let meaning = returned_by(symbol.op, self.env.ir).filter(|_| symbol.kind == Kind::Alias);
        let Some(meaning) = meaning else {
            return Ok(Constant::Symbolic(Address { symbol, addend: 0, minus: None }));
        };
        ensure!(!self.open_aliases.contains(&symbol.op), "refers to '{name}', an alias of itself");
        self.open_aliases.push(symbol.op);
        let constant = deeper(|| self.evaluate(meaning));
        self.open_aliases.pop();
        constant
    }

    fn local_equivalent(&mut self, function: &'a Text) -> Result<Constant<'a>> {
        self.address(function)
    }

    fn expression(
        &mut self,
        op: Op,
        name: &str,
        ty: Type,
        operands: &[Constant<'a>],
    ) -> Result<Constant<'a>> {
        let ir = self.env.ir;
        let found = match (name, operands) {
            ("blockaddress", _) => {
                let address = self.env.fields(op).require("block_addr", Fields::get::<BlockAddressAttr>)?;
                Some(number(Lane::WORD, block_address(address.tag.value(ir).id).into()))
            }
            ("getelementptr", [base, indices @ ..]) => self.element_address(op, base, indices)?,
            ("trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast", [source]) => {
                cast(ir, source, op.operands(ir)[0].ty(ir), ty)?
            }
            ("add", [left, right]) => {
                let lane = Lane::of(ir, ty)?;
                let sum = |base, offset| moved(base, integer(offset)? as u64, lane);
                sum(left, right).or_else(|| sum(right, left))
            }
            ("sub", [left, right]) => difference(left, right, Lane::of(ir, ty)?),
            _ => None,
        };
        found.ok_or_else(|| odessa::error!("can't be compiled here, where a constant is needed"))
    }
}

impl<'a> Constants<'a> {
    fn element_address(
        &self,
        op: Op,
        base: &Constant<'a>,
        indices: &[Constant<'a>],
    ) -> Result<Option<Constant<'a>>> {
        let ir = self.env.ir;
        let Some(gep) = op.cast::<GepOp>(ir) else { return Ok(None) };
        let lane = Lane::of(ir, gep.res(ir).ty(ir))?;
        let Displacement { mut fixed, scaled } = self.env.displacement(gep)?;
        for (index, (_, stride)) in indices.iter().zip(scaled) {
            let Some(index) = integer(index) else { return Ok(None) };
            fixed = fixed.wrapping_add(stride.wrapping_mul(index as u64));
        }
        Ok(moved(base, fixed, lane))
    }
}

fn number<'a>(lane: Lane, bits: u128) -> Constant<'a> {
    Constant::Scalar(Int::from_u128(lane.width(), bits).into())
}

/// The low 64 bits of a plain integer, after its sign is extended.
fn integer(constant: &Constant<'_>) -> Option<i64> {
    match constant {
        Constant::Scalar(Scalar::Int(int)) => Some(int.resize_signed(64).wrapping_i64()),
        Constant::Filled(_) => Some(0),
        _ => None,
    }
}

fn moved<'a>(base: &Constant<'a>, bytes: u64, lane: Lane) -> Option<Constant<'a>> {
    match *base {
        _ if lane.width() > 64 => None,
        Constant::Symbolic(address) => {
            Some(Constant::Symbolic(Address { addend: address.addend.wrapping_add(bytes as i64), ..address }))
        }
        _ => Some(number(lane, bytes.wrapping_add_signed(integer(base)?).into())),
    }
}

fn difference<'a>(left: &Constant<'a>, right: &Constant<'a>, lane: Lane) -> Option<Constant<'a>> {
    match (left, right) {
        (Constant::Symbolic(left), Constant::Symbolic(right)) => {
            let addend = left.addend.wrapping_sub(right.addend);
            let address = Address { symbol: left.symbol, addend, minus: Some(right.symbol) };
            left.minus.or(right.minus).is_none().then_some(Constant::Symbolic(address))
        }
        _ => moved(left, integer(right)?.wrapping_neg() as u64, lane),
    }
}

fn cast<'a>(cx: &Context, source: &Constant<'a>, from: Type, to: Type) -> Result<Option<Constant<'a>>> {
    if let Constant::Filled(_) = source {
        return Ok(Some(Constant::Filled(Filling::Zero)));
    }
    if Members::of(cx, from).or(Members::of(cx, to)).is_some() {
        return Ok(None);
    }
    let lane = Lane::of(cx, to)?;
    Ok(match (source, to.float_format(cx)) {
        (Constant::Scalar(scalar), Some(format)) => {
            Some(Constant::Scalar(Float::from_bits(format, bits_of(scalar)).into()))
        }
        (Constant::Scalar(scalar), None) => Some(number(lane, bits_of(scalar))),
        (Constant::Symbolic(_), None) if lane.width() <= Lane::of(cx, from)?.width() => Some(source.clone()),
        _ => None,
    })
}
