//! The constant that ops compute, as in the region of a global.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use odessa::Scalar;
use odessa::prelude::*;
use rustc_hash::FxHashMap;

use super::arithmetic::compute;
use super::{Constant, Evaluator, Filling, Members, part};
use crate::llvm::backend::{Fields, deeper, ensure_fits, mnemonic};

pub(super) fn evaluate<'ir, E: Evaluator<'ir>>(target: &mut E, goal: Value) -> Result<Constant<E::Symbolic>> {
    let ir = target.ir();
    let mut known: FxHashMap<Value, Constant<E::Symbolic>> = FxHashMap::default();
    // Each value with whether its operands are known. A table is a chain of thousands of ops, so this is a loop.
    let mut pending = vec![(goal, false)];
    while let Some((value, is_ready)) = pending.pop() {
        let Some(op) = value.defining_op(ir) else { bail!("needs a constant, but has a block's argument") };
        if !is_ready {
            if let Entry::Vacant(unknown) = known.entry(value) {
                // A cycle, in code that can't be reached, ends here.
                unknown.insert(Constant::Filled(Filling::Poison));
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
        let constant = apply(target, op, value.ty(ir), operands).map_err(|error| op.blame(ir, error))?;
        known.insert(value, constant);
    }
    Ok(known.remove(&goal).unwrap_or(Constant::UNDEF))
}

/// The result of `op`, which is of the type `ty`.
pub(super) fn apply<'ir, E: Evaluator<'ir>>(
    target: &mut E,
    op: Op,
    ty: Type,
    mut operands: Vec<Constant<E::Symbolic>>,
) -> Result<Constant<E::Symbolic>> {
    let ir = target.ir();
    let fields = Fields { op, ir };
    let name = mnemonic(op, ir)?;
    if let Some(number) = compute(name, fields, ty, &operands) {
        return Ok(Constant::Scalar(number));
    }
    let position = || fields.integers("position").into_iter().map(i64::cast_unsigned).collect::<Vec<_>>();
    match (name, &mut operands[..]) {
        ("mlir.constant", _) => target.literal(fields.require("value", Fields::attr)?, ty),
        ("mlir.undef", _) => Ok(Constant::Filled(Filling::Undef)),
        ("mlir.poison", _) => Ok(Constant::Filled(Filling::Poison)),
        ("mlir.zero" | "mlir.none", _) => Ok(Constant::Filled(Filling::Zero)),
        ("mlir.addressof", _) => target.address(fields.require("global_name", Fields::symbol)?),
        ("dso_local_equivalent", _) => {
            target.local_equivalent(fields.require("function_name", Fields::symbol)?)
        }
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
        _ => target.expression(op, name, ty, &operands),
    }
}

fn is_fixed(cx: &Context, ty: Type) -> bool {
    !ty.get::<odessa::VectorType>(cx).is_some_and(odessa::VectorType::is_scalable)
}

fn members(cx: &Context, ty: Type) -> Result<Members<'_>> {
    Members::of(cx, ty).ok_or_else(|| odessa::error!("can't be translated, since {ty} has no parts"))
}

fn extract<S: Clone>(
    cx: &Context,
    mut whole: Constant<S>,
    mut ty: Type,
    position: &[u64],
) -> Result<Constant<S>> {
    for &index in position {
        let members = members(cx, ty)?;
        whole = part(cx, &whole, members, index)?;
        ty = members.ty(index);
    }
    Ok(whole)
}

fn insert<S: Clone>(
    cx: &Context,
    whole: Constant<S>,
    ty: Type,
    position: &[u64],
    new: Constant<S>,
) -> Result<Constant<S>> {
    let [index, rest @ ..] = position else { return Ok(new) };
    let members = members(cx, ty)?;
    let mut parts = match whole {
        Constant::Parts(parts) => Rc::unwrap_or_clone(parts),
        _ => {
            ensure_fits(members.len().saturating_mul(size_of::<Constant<S>>() as u64))?;
            (0..members.len()).map(|index| part(cx, &whole, members, index)).collect::<Result<_>>()?
        }
    };
    let Some(slot) = parts.get_mut(*index as usize) else { return Ok(Constant::Filled(Filling::Poison)) };
    let old = std::mem::replace(slot, Constant::UNDEF);
    *slot = deeper(|| insert(cx, old, members.ty(*index), rest, new))?;
    Ok(Constant::Parts(Rc::new(parts)))
}
