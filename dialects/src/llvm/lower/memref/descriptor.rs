//! What a ranked memref becomes. The element at some indices is `aligned[offset + Σ index · stride]`.

use odessa::interfaces::Mixed;
use odessa::prelude::*;
use odessa::{Dim, MemRefType, StridedLayoutAttr};

use super::Unranked;
use crate::llvm::lower::build::{advance, assemble, binary, extract, int};
use crate::llvm::lower::types::{lowered_type, pointer_into};
use crate::llvm::{AddOp, MulOp};

const OFFSET: i64 = 2;
const SIZES: i64 = 3;
const STRIDES: i64 = 4;

/// What its type tells is static, and the rest are values of `i64`.
#[derive(Clone)]
pub(super) struct Descriptor {
    /// What must be freed.
    pub allocated: Value,
    pub aligned: Value,
    pub offset: Mixed,
    pub sizes: Vec<Mixed>,
    pub strides: Vec<Mixed>,
}

/// Where each scalar is in the struct that a memref of the type `ty` becomes. `None` if it is no memref.
pub(in crate::llvm::lower) fn scalar_positions(cx: &Context, ty: Type) -> Option<Vec<Vec<i64>>> {
    if !ty.is_memref(cx) {
        return None;
    }
    let Some(rank) = ty.rank(cx) else { return Some(vec![vec![0], vec![1]]) };
    let lists =
        [SIZES, STRIDES].into_iter().flat_map(|list| (0..rank as i64).map(move |index| vec![list, index]));
    Some((0..=OFFSET).map(|field| vec![field]).chain(lists).collect())
}

/// The shape and the layout of the ranked memref `ty`.
pub(super) fn geometry(cx: &Context, ty: Type) -> Result<(Vec<Dim>, StridedLayoutAttr)> {
    let found = ty.get::<MemRefType>(cx).and_then(|memref| Some((memref.shape.clone(), memref.strided(cx)?)));
    found.ok_or_else(|| odessa::error!("can't be lowered: the layout of {ty} has no strides"))
}

/// The lowered type of the elements of `memref`.
pub(super) fn element_type(memref: Value, ir: &Ir) -> Result<Type> {
    lowered_type(ir, memref.ty(ir).element_type_or_self(ir))
}

impl Descriptor {
    /// That of `memref`, which is not lowered yet. An unranked one gives no sizes and no strides.
    pub fn of(rw: &mut Rewriter, memref: Value) -> Result<Descriptor> {
        let ty = memref.ty(rw);
        let whole = rw.converted(memref)?;
        if ty.rank(rw).is_none() {
            return Unranked::open(rw, whole)?.base(rw, pointer_into(rw, ty)?);
        }
        let (shape, layout) = geometry(rw, ty)?;
        let part = |rw: &mut Rewriter, known: Dim, position: &[i64]| match known.fixed() {
            Some(number) => Ok(Mixed::Static(number)),
            None => extract(rw, whole, position).map(Mixed::Dynamic),
        };
        let list = |rw: &mut Rewriter, known: &[Dim], field| -> Result<Vec<Mixed>> {
            known.iter().zip(0..).map(|(&known, index)| part(rw, known, &[field, index])).collect()
        };
        Ok(Descriptor {
            allocated: extract(rw, whole, &[0])?,
            aligned: extract(rw, whole, &[1])?,
            offset: part(rw, layout.offset, &[OFFSET])?,
            sizes: list(rw, &shape, SIZES)?,
            strides: list(rw, &layout.strides, STRIDES)?,
        })
    }

    /// One whose elements follow each other from `aligned` on.
    pub fn contiguous(
        rw: &mut Rewriter,
        allocated: Value,
        aligned: Value,
        sizes: Vec<Mixed>,
    ) -> Result<Descriptor> {
        let strides = row_major(rw, &sizes, Mixed::Static(1))?;
        Ok(Descriptor { allocated, aligned, offset: Mixed::Static(0), sizes, strides })
    }

    /// The struct for a memref of the type `ty`. What that type tells overrides what is here.
    pub fn pack(&self, rw: &mut Rewriter, ty: Type) -> Result<Value> {
        let (shape, layout) = geometry(rw, ty)?;
        let known = [layout.offset].into_iter().chain(shape).chain(layout.strides);
        let own = [&[self.offset], &self.sizes[..], &self.strides[..]].concat();
        let mut scalars = vec![self.allocated, self.aligned];
        for (known, own) in known.zip(own) {
            scalars.push(as_value(rw, known.fixed().map_or(own, Mixed::Static))?);
        }
        let positions = scalar_positions(rw, ty).unwrap_or_default();
        assemble(rw, lowered_type(rw, ty)?, positions.into_iter().zip(scalars))
    }

    /// Replaces the only result of `op`.
    pub fn replace(&self, op: Op, rw: &mut Rewriter) -> Rewrite {
        let whole = self.pack(rw, op.results(rw)[0].ty(rw))?;
        rw.replace(op, [whole])
    }

    /// How many elements after `aligned` the one at `indices` lies. Those that are left out are 0.
    pub fn position(&self, rw: &mut Rewriter, indices: &[Mixed]) -> Result<Mixed> {
        let mut position = self.offset;
        for (&index, &stride) in indices.iter().zip(&self.strides) {
            let distance = multiply(rw, index, stride)?;
            position = add(rw, position, distance)?;
        }
        Ok(position)
    }

    pub fn address(&self, rw: &mut Rewriter, element: Type, indices: &[Value]) -> Result<Value> {
        let indices: Vec<Mixed> = indices.iter().map(|&index| index.into()).collect();
        match self.position(rw, &indices)? {
            Mixed::Static(0) => Ok(self.aligned),
            position => {
                let position = as_value(rw, position)?;
                advance(rw, self.aligned, element, position)
            }
        }
    }
}

/// The strides of elements that follow each other at the distance `innermost`.
pub(super) fn row_major(rw: &mut Rewriter, sizes: &[Mixed], innermost: Mixed) -> Result<Vec<Mixed>> {
    let mut strides = vec![innermost; sizes.len()];
    for index in (1..sizes.len()).rev() {
        strides[index - 1] = multiply(rw, strides[index], sizes[index])?;
    }
    Ok(strides)
}

/// The sizes of the memref `ty`, with one of `dynamic`, which are not lowered yet, for each that it leaves open.
pub(super) fn sizes_of(rw: &mut Rewriter, ty: Type, dynamic: Vec<Value>) -> Result<Vec<Mixed>> {
    let shape: Vec<i64> = ty.shape(rw).unwrap_or_default().iter().map(|size| size.to_stored()).collect();
    lowered_list(rw, Mixed::join(&shape, &dynamic))
}

pub(super) fn lowered_list(rw: &mut Rewriter, list: Vec<Mixed>) -> Result<Vec<Mixed>> {
    let lower = |entry| match entry {
        Mixed::Dynamic(value) => rw.converted(value).map(Mixed::Dynamic),
        Mixed::Static(_) => Ok(entry),
    };
    list.into_iter().map(lower).collect()
}

pub(super) fn as_value(rw: &mut Rewriter, number: Mixed) -> Result<Value> {
    match number {
        Mixed::Static(number) => int(rw, Type::I64, number),
        Mixed::Dynamic(value) => Ok(value),
    }
}

pub(super) fn add(rw: &mut Rewriter, left: Mixed, right: Mixed) -> Result<Mixed> {
    match (left, right) {
        (Mixed::Static(left), Mixed::Static(right)) => Ok(Mixed::Static(left.wrapping_add(right))),
        (Mixed::Static(0), other) | (other, Mixed::Static(0)) => Ok(other),
        _ => compute::<AddOp>(rw, left, right),
    }
}

pub(super) fn multiply(rw: &mut Rewriter, left: Mixed, right: Mixed) -> Result<Mixed> {
    match (left, right) {
        (Mixed::Static(left), Mixed::Static(right)) => Ok(Mixed::Static(left.wrapping_mul(right))),
        (Mixed::Static(0), _) | (_, Mixed::Static(0)) => Ok(Mixed::Static(0)),
        (Mixed::Static(1), other) | (other, Mixed::Static(1)) => Ok(other),
        _ => compute::<MulOp>(rw, left, right),
    }
}

pub(super) fn product(rw: &mut Rewriter, factors: &[Mixed]) -> Result<Mixed> {
    factors.iter().try_fold(Mixed::Static(1), |product, &factor| multiply(rw, product, factor))
}

fn compute<O: OpKind>(rw: &mut Rewriter, left: Mixed, right: Mixed) -> Result<Mixed> {
    let left = as_value(rw, left)?;
    let right = as_value(rw, right)?;
    binary::<O>(rw, left, right).map(Mixed::Dynamic)
}
