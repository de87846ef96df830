//! Lowers the ops that read or write one element.

use odessa::prelude::*;

use super::descriptor::{Descriptor, element_type};
use crate::arith::AtomicRmwKind;
use crate::llvm::lower::ConvertToLlvm;
use crate::llvm::lower::build::{binary, emit, extract, load, lowered, width};
use crate::llvm::lower::flow::Gap;
use crate::llvm::{self, AtomicBinOp, AtomicOrdering, intrinsics};
use crate::memref;

/// The address of the element of `memref` at `indices`. Neither is lowered yet.
fn address(rw: &mut Rewriter, memref: Value, indices: Vec<Value>) -> Result<Value> {
    let indices = lowered(rw, indices)?;
    let element = element_type(memref, rw)?;
    Descriptor::of(rw, memref)?.address(rw, element, &indices)
}

fn copy_hints(old: Op, new: Op, ir: &mut Ir) -> Result {
    if old.attr(ir, "nontemporal").and_then(Attribute::as_bool) == Some(true) {
        new.set_attr(ir, "nontemporal", Attribute::UNIT)?;
    }
    old.attr(ir, "alignment").map_or(Ok(()), |alignment| new.set_attr(ir, "alignment", alignment))
}

#[pattern(set = ConvertToLlvm)]
fn lower_load(op: memref::LoadOp, rw: &mut Rewriter) -> Rewrite {
    let address = address(rw, op.memref(rw), op.indices(rw).to_vec())?;
    let new = rw.create(llvm::LoadOp::build(address).res(element_type(op.memref(rw), rw)?))?;
    copy_hints(*op, *new, rw)?;
    rw.replace(*op, [new.res(rw)])
}

#[pattern(set = ConvertToLlvm)]
fn lower_store(op: memref::StoreOp, rw: &mut Rewriter) -> Rewrite {
    let value = rw.converted(op.value(rw))?;
    let address = address(rw, op.memref(rw), op.indices(rw).to_vec())?;
    let new = rw.create(llvm::StoreOp::build(value, address))?;
    copy_hints(*op, *new, rw)?;
    rw.erase(*op)
}

#[pattern(set = ConvertToLlvm)]
fn lower_prefetch(op: memref::PrefetchOp, rw: &mut Rewriter) -> Rewrite {
    let address = address(rw, op.memref(rw), op.indices(rw).to_vec())?;
    let locality = op.attr(rw, "localityHint").and_then(|hint| hint.as_i64(rw)).unwrap_or_default() as i32;
    let new = intrinsics::PrefetchOp::build(
        address,
        i32::from(op.is_write(rw)),
        locality,
        i32::from(op.is_data(rw)),
    );
    rw.replace_with_new(*op, new)
}

/// The type of the result of an atomic op, if a machine can change one at once.
fn atomic_type(op: Op, rw: &Rewriter) -> Result<Type> {
    let ty = op.results(rw)[0].ty(rw);
    let bits = width(rw, ty);
    let is_possible = bits >= 8 && bits.is_power_of_two() && rw.converted_type(ty)? == ty;
    ensure!(is_possible, "can't be lowered: LLVM has no atomic access to {ty}");
    Ok(ty)
}

#[pattern(set = ConvertToLlvm)]
fn lower_atomic_rmw(op: memref::AtomicRmwOp, rw: &mut Rewriter) -> Rewrite {
    let ty = atomic_type(*op, rw)?;
    let value = op.value(rw);
    let address = address(rw, op.memref(rw), op.indices(rw).to_vec())?;
    let operation = match op.kind(rw) {
        AtomicRmwKind::Addf => AtomicBinOp::Fadd,
        AtomicRmwKind::Addi => AtomicBinOp::Add,
        AtomicRmwKind::Andi => AtomicBinOp::And,
        AtomicRmwKind::Assign => AtomicBinOp::Xchg,
        AtomicRmwKind::Maximumf => AtomicBinOp::Fmaximum,
        AtomicRmwKind::Maxnumf => AtomicBinOp::Fmax,
        AtomicRmwKind::Maxs => AtomicBinOp::Max,
        AtomicRmwKind::Maxu => AtomicBinOp::Umax,
        AtomicRmwKind::Minimumf => AtomicBinOp::Fminimum,
        AtomicRmwKind::Minnumf => AtomicBinOp::Fmin,
        AtomicRmwKind::Mins => AtomicBinOp::Min,
        AtomicRmwKind::Minu => AtomicBinOp::Umin,
        AtomicRmwKind::Ori => AtomicBinOp::Or,
        AtomicRmwKind::Xori => AtomicBinOp::Xor,
        kind @ (AtomicRmwKind::Mulf | AtomicRmwKind::Muli) => {
            let multiply =
                if kind == AtomicRmwKind::Mulf { binary::<llvm::FMulOp> } else { binary::<llvm::MulOp> };
            let old = exchange_until_undisturbed(rw, address, ty, |rw, old| multiply(rw, old, value))?;
            return rw.replace(*op, [old]);
        }
    };
    rw.replace_with_new(*op, llvm::AtomicRmwOp::build(operation, address, value, AtomicOrdering::AcqRel))
}

#[pattern(set = ConvertToLlvm)]
fn lower_generic_atomic_rmw(op: memref::GenericAtomicRmwOp, rw: &mut Rewriter) -> Rewrite {
    let ty = atomic_type(*op, rw)?;
    let body = op.atomic_body(rw).only_block(rw).ok_or(NoMatch)?;
    let last = body.last_op(rw).ok_or(NoMatch)?;
    let address = address(rw, op.memref(rw), op.indices(rw).to_vec())?;
    let old = exchange_until_undisturbed(rw, address, ty, |rw, old| {
        let point = rw.insert_point();
        rw.inline_block(body, point, &[old])?;
        let new = last.operands(rw)[0];
        last.erase(rw).map(|()| new)
    })?;
    rw.replace(*op, [old])
}

/// Replaces what is at `address` by what `update` makes of it, and starts again if another thread came between.
fn exchange_until_undisturbed(
    rw: &mut Rewriter,
    address: Value,
    ty: Type,
    update: impl FnOnce(&mut Rewriter, Value) -> Result<Value>,
) -> Result<Value> {
    // Only integers can be exchanged.
    let integer = Type::integer(rw, width(rw, ty));
    let reinterpret = |rw: &mut Rewriter, value: Value, ty: Type| {
        if value.ty(rw) == ty { Ok(value) } else { emit::<llvm::BitcastOp>(rw, &[value], ty) }
    };
    let guess = load(rw, address, integer)?;
    let gap = Gap::open(rw)?;
    let attempt = gap.add_block(rw, &[guess]);
    rw.create(llvm::BrOp::build(attempt, [guess]))?;

    rw.set_insert_point(InsertPoint::End(attempt));
    let expected = attempt.arguments(rw)[0];
    let old = reinterpret(rw, expected, ty)?;
    let new = update(rw, old)?;
    let new = reinterpret(rw, new, integer)?;
    let exchange = llvm::AtomicCmpXchgOp::build(
        address,
        expected,
        new,
        AtomicOrdering::AcqRel,
        AtomicOrdering::Monotonic,
    );
    let outcome = rw.value(exchange)?;
    let found = extract(rw, outcome, &[0])?;
    let is_done = extract(rw, outcome, &[1])?;
    rw.create(llvm::CondBrOp::build(is_done, gap.rest, [], attempt, [found]))?;
    gap.close(rw);
    Ok(old)
}
