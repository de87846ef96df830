//! Lowers global memrefs, which become arrays in arrays.

use odessa::prelude::*;
use odessa::{DenseElementsAttr, MemRefType};

use super::descriptor::{Descriptor, sizes_of};
use crate::llvm::lower::ConvertToLlvm;
use crate::llvm::lower::arith::lowered_literal;
use crate::llvm::lower::build::{emit, int};
use crate::llvm::lower::functions::leave;
use crate::llvm::lower::types::{address_space, array_of, lowered_type, pointer_into};
use crate::llvm::{self, Linkage};
use crate::memref;

/// What a global has for the pointer to free, so that freeing it fails at once.
const NOT_ALLOCATED: i64 = 0xdead_beef;

fn storage_type(cx: &Context, ty: Type) -> Result<Type> {
    let Some(memref) = ty.get::<MemRefType>(cx) else { bail!("needs a ranked memref, but has {ty}") };
    let is_plain = memref.strided(cx) == Some(odessa::StridedLayoutAttr::row_major(&memref.shape));
    ensure!(is_plain, "can't be lowered: the elements of {ty} don't follow each other");
    array_of(cx, &memref.shape, lowered_type(cx, memref.element)?)
}

#[pattern(set = ConvertToLlvm)]
fn lower_global(op: memref::GlobalOp, rw: &mut Rewriter) -> Rewrite {
    let ty = op.ty(rw);
    let storage = storage_type(rw, ty)?;
    let initial = op.attr(rw, "initial_value");
    let is_public = op
        .attr(rw, "sym_visibility")
        .and_then(|text| text.as_text(rw))
        .is_none_or(|text| text.as_str() == "public");
    let linkage = if is_public || initial.is_none() { Linkage::External } else { Linkage::Private };
    let new = rw
        .create(llvm::GlobalOp::build(op.sym_name(rw).clone(), storage, linkage).constant(op.constant(rw)))?;
    let space = Attribute::int(rw, Type::I32, address_space(rw, ty)?.into());
    new.set_attr(rw, "addr_space", space)?;
    if let Some(alignment) = op.attr(rw, "alignment") {
        new.set_attr(rw, "alignment", alignment)?;
    }
    match initial {
        None => {}
        Some(Attribute::UNIT) => {
            let block = new.initializer(rw).add_block(rw, []);
            rw.set_insert_point(InsertPoint::End(block));
            let undefined = emit::<llvm::UndefOp>(rw, &[], storage)?;
            leave(rw, Some(undefined))?;
        }
        Some(elements) => {
            let elements = lowered_literal(rw, elements)?;
            let only = elements
                .get::<DenseElementsAttr>(rw)
                .filter(|_| storage.is_scalar(rw))
                .and_then(|dense| dense.splat(rw));
            let value = only.map_or(Ok(elements), |only| only.to_attribute(rw, storage))?;
            new.set_attr(rw, "value", value)?;
        }
    }
    rw.erase(*op)
}

#[pattern(set = ConvertToLlvm)]
fn lower_get_global(op: memref::GetGlobalOp, rw: &mut Rewriter) -> Rewrite {
    let ty = op.result(rw).ty(rw);
    let pointer = pointer_into(rw, ty)?;
    let Some(name) = op.attr(rw, "name") else { return Err(NoMatch.into()) };
    let aligned =
        rw.value(OpState::new(llvm::AddressOfOp::def()).attr("global_name", name).results([pointer]))?;
    let marker = int(rw, Type::I64, NOT_ALLOCATED)?;
    let allocated = emit::<llvm::IntToPtrOp>(rw, &[marker], pointer)?;
    let sizes = sizes_of(rw, ty, Vec::new())?;
    Descriptor::contiguous(rw, allocated, aligned, sizes)?.replace(*op, rw)
}
