//! The constant that ops compute, as in the region of a global.

use std::rc::Rc;

use odessa::prelude::*;
use odessa::{Int, Name, Scalar};
use rustc_hash::FxHashMap;

use super::{Constant, Filling, Members, part};
use crate::llvm::export::body::{address_flags, address_indices, block_label, overflow_flags};
use crate::llvm::export::fields::Fields;
use crate::llvm::export::text::{ensure_fits, symbol, words};
use crate::llvm::export::{Exporter, deeper, mnemonic};
use crate::llvm::{BlockAddressAttr, BlockTagAttr, ICmpPredicate};

/// Whether the op of this name is a constant that has no operands.
pub(in crate::llvm::export) fn is_leaf(mnemonic: &str) -> bool {
    matches!(
        mnemonic,
        "mlir.constant"
            | "mlir.undef"
            | "mlir.poison"
            | "mlir.zero"
            | "mlir.none"
            | "mlir.addressof"
            | "dso_local_equivalent"
            | "blockaddress"
    )
}

impl Exporter<'_> {
    /// The constant that `value` comes to, after its type.
    pub(in crate::llvm::export) fn typed_constant_of(&mut self, value: Value) -> Result<String> {
        let constant = self.evaluate(value)?;
        self.typed(&constant, value.ty(self.ir))
    }

    pub(in crate::llvm::export) fn evaluate(&mut self, goal: Value) -> Result<Constant> {
        let ir = self.ir;
        let mut known: FxHashMap<Value, Constant> = FxHashMap::default();
        // Each value with whether its operands are known. A table is a chain of thousands of ops, so this is a loop.
        let mut pending = vec![(goal, false)];
        while let Some((value, is_ready)) = pending.pop() {
            let Some(op) = value.defining_op(ir) else {
                bail!("needs a constant, but has a block's argument")
            };
            if !is_ready {
                if !known.contains_key(&value) {
                    // A cycle, in code that can't be reached, ends here.
                    known.insert(value, Constant::Filled(Filling::Poison));
                    pending.push((value, true));
                    pending.extend(op.operands(ir).iter().map(|&operand| (operand, false)));
                }
                continue;
            }
            // What has no other use is moved, so that an insertion changes it in place.
            let mut take = |operand: &Value| match operand.only_use(ir) {
                Some(_) => known.remove(operand),
                None => known.get(operand).cloned(),
            };
            let operands = op.operands(ir).iter().filter_map(&mut take).collect();
            let constant = self.apply(op, value.ty(ir), operands).map_err(|error| op.blame(ir, error))?;
            known.insert(value, constant);
        }
        Ok(known.remove(&goal).unwrap_or(Constant::UNDEF))
    }

    /// The result of `op`, which is of the type `ty`.
    pub(in crate::llvm::export) fn apply(
        &mut self,
        op: Op,
        ty: Type,
        mut operands: Vec<Constant>,
    ) -> Result<Constant> {
        let (ir, fields) = (self.ir, self.fields(op));
        let name = mnemonic(op, ir)?;
        if let Some(number) = compute(name, fields, ty, &operands) {
            return Ok(Constant::Scalar(number));
        }
        let expression = |text: String| ensure_fits(text.len()).map(|()| Constant::Expression(text.into()));
        let position = || fields.integers("position").into_iter().map(i64::cast_unsigned).collect::<Vec<_>>();
        match (name, &mut operands[..]) {
            ("mlir.constant", _) => self.literal(fields.require("value", Fields::attr)?, ty),
            ("mlir.undef", _) => Ok(Constant::Filled(Filling::Undef)),
            ("mlir.poison", _) => Ok(Constant::Filled(Filling::Poison)),
            ("mlir.zero" | "mlir.none", _) => Ok(Constant::Filled(Filling::Zero)),
            ("mlir.addressof", _) => expression(symbol(fields.require("global_name", Fields::symbol)?)?),
            ("dso_local_equivalent", _) => {
                expression(format!("{name} {}", symbol(fields.require("function_name", Fields::symbol)?)?))
            }
            ("blockaddress", _) => expression(self.block_address(op)?),
            ("insertvalue", [whole, new]) => {
                insert(ir, std::mem::replace(whole, Constant::UNDEF), ty, &position(), new.clone())
            }
            ("insertelement", [whole, new, Constant::Scalar(Scalar::Int(index))]) if is_fixed(ir, ty) => {
                insert(ir, whole.clone(), ty, &[index.to_u64().unwrap_or(u64::MAX)], new.clone())
            }
            ("extractvalue", [whole]) => extract(ir, whole.clone(), op.operands(ir)[0].ty(ir), &position()),
            ("select", [Constant::Scalar(Scalar::Int(condition)), yes, no]) => {
                Ok(if condition.is_zero() { no } else { yes }.clone())
            }
            ("getelementptr", _) => {
                let typed = self.typed_operands(op, &operands)?;
                let pointee = self.ty(fields.require("elem_type", Fields::ty)?)?;
                expression(format!(
                    "{} ({pointee}, {})",
                    words([name, &address_flags(fields)]),
                    address_indices(fields, typed)
                ))
            }
            ("trunc" | "ptrtoint" | "inttoptr" | "bitcast" | "addrspacecast", _) => expression(format!(
                "{name} ({} to {})",
                self.typed_operands(op, &operands)?.concat(),
                self.ty(ty)?
            )),
            ("add" | "sub" | "xor" | "extractelement" | "insertelement", _) => {
                let typed = self.typed_operands(op, &operands)?.join(", ");
                expression(format!("{} ({typed})", words([name, &overflow_flags(fields)])))
            }
            _ => bail!("can't be exported here, where LLVM needs a constant"),
        }
    }

    fn typed(&mut self, constant: &Constant, ty: Type) -> Result<String> {
        let mut text = String::new();
        self.write_typed(constant, ty, &mut text)?;
        Ok(text)
    }

    fn typed_operands(&mut self, op: Op, operands: &[Constant]) -> Result<Vec<String>> {
        operands.iter().zip(op.operand_types(self.ir)).map(|(operand, ty)| self.typed(operand, ty)).collect()
    }

    fn block_address(&mut self, op: Op) -> Result<String> {
        let ir = self.ir;
        let address = self.fields(op).require("block_addr", Fields::get::<BlockAddressAttr>)?;
        let name = address.function.value(ir);
        let function = self.symbols.symbol(op, name, ir);
        let positions = self
            .tagged_blocks
            .entry(Name::new(ir, name))
            .or_insert_with(|| function.map(|function| tagged_positions(function, ir)).unwrap_or_default());
        let Some(&position) = positions.get(&address.tag.value(ir).id) else {
            bail!("can't be exported, since no block of '{name}' has its tag")
        };
        Ok(format!("blockaddress({}, %{})", symbol(name)?, block_label(position)))
    }
}

fn tagged_positions(function: Op, ir: &Ir) -> FxHashMap<u32, usize> {
    let mut positions = FxHashMap::default();
    for (position, block) in function.regions(ir).iter().flat_map(|body| body.blocks(ir)).enumerate() {
        let tags = block.ops(ir).filter_map(|op| Fields { op, ir }.get::<BlockTagAttr>("tag"));
        positions.extend(tags.map(|tag| (tag.id, position)));
    }
    positions
}

fn is_fixed(cx: &Context, ty: Type) -> bool {
    !ty.get::<odessa::VectorType>(cx).is_some_and(odessa::VectorType::is_scalable)
}

fn members(cx: &Context, ty: Type) -> Result<Members<'_>> {
    Members::of(cx, ty).ok_or_else(|| odessa::error!("can't be exported, since {ty} has no parts"))
}

fn extract(cx: &Context, mut whole: Constant, mut ty: Type, position: &[u64]) -> Result<Constant> {
    for &index in position {
        let members = members(cx, ty)?;
        whole = part(cx, &whole, members, index)?;
        ty = members.ty(index);
    }
    Ok(whole)
}

fn insert(cx: &Context, whole: Constant, ty: Type, position: &[u64], new: Constant) -> Result<Constant> {
    let [index, rest @ ..] = position else { return Ok(new) };
    let members = members(cx, ty)?;
    let mut parts = match whole {
        Constant::Parts(parts) => Rc::unwrap_or_clone(parts),
        _ => {
            ensure_fits(members.len().saturating_mul(size_of::<Constant>() as u64))?;
            (0..members.len()).map(|index| part(cx, &whole, members, index)).collect::<Result<_>>()?
        }
    };
    let Some(slot) = parts.get_mut(*index as usize) else { return Ok(Constant::Filled(Filling::Poison)) };
    let old = std::mem::replace(slot, Constant::UNDEF);
    *slot = deeper(|| insert(cx, old, members.ty(*index), rest, new))?;
    Ok(Constant::Parts(Rc::new(parts)))
}

/// Arithmetic on plain numbers, for most of which LLVM has no constant expression.
fn compute(name: &str, fields: Fields<'_>, ty: Type, operands: &[Constant]) -> Option<Scalar> {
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
