//! How a value is held. Aggregates and vectors are split into their numbers, which are called lanes.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_codegen::ir::{self as clif, types};
use odessa::layout::{DataLayout, Layout};
use odessa::prelude::*;
use odessa::{FloatFormat, Int, VectorType};
use rustc_hash::FxHashMap;

use super::unsupported;
use crate::llvm::backend::{Members, deeper};
use crate::llvm::{PointerType, VoidType};

/// Each lane is a value of Cranelift's, and each use of an aggregate goes through all of them.
const MAX_LANES: u64 = 4096;

/// The kind of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    /// An integer of up to 128 bits, or a pointer. The bits of its register above its width are zero.
    Int(u32),
    /// `f16`, as its bits.
    Half,
    /// `bf16`, as its bits.
    Brain,
    F32,
    F64,
}

impl Lane {
    pub const BOOL: Lane = Lane::Int(1);
    /// C's `int`.
    pub const INT: Lane = Lane::Int(32);
    /// A pointer or a size.
    pub const WORD: Lane = Lane::Int(64);

    pub fn of(cx: &Context, ty: Type) -> Result<Lane> {
        match (ty.int_width(cx), ty.float_format(cx)) {
            (Some(width @ 1..=128), _) => Ok(Lane::Int(width)),
            (_, Some(FloatFormat::F16)) => Ok(Lane::Half),
            (_, Some(FloatFormat::BF16)) => Ok(Lane::Brain),
            (_, Some(FloatFormat::F32)) => Ok(Lane::F32),
            (_, Some(FloatFormat::F64)) => Ok(Lane::F64),
            _ if ty.is::<PointerType>(cx) => Ok(Lane::WORD),
            _ => Err(unsupported(format_args!("values of the type '{}'", ty.display(cx)))),
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Lane::Int(width) => width,
            Lane::Half | Lane::Brain => 16,
            Lane::F32 => 32,
            Lane::F64 => 64,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Lane::Int(_))
    }

    /// The type of the register that holds it.
    pub fn register(self) -> clif::Type {
        match self {
            Lane::F32 => types::F32,
            Lane::F64 => types::F64,
            _ => match self.width() {
                ..=8 => types::I8,
                9..=16 => types::I16,
                17..=32 => types::I32,
                33..=64 => types::I64,
                _ => types::I128,
            },
        }
    }

    pub fn fills_register(self) -> bool {
        self.width() == self.register().bits()
    }
}

/// A number or a vector in a value.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// Where it lies in memory, in bytes.
    pub offset: u64,
    pub lane: Lane,
    pub count: usize,
    pub is_vector: bool,
}

impl Part {
    pub fn bits(self) -> usize {
        self.lane.width() as usize * self.count
    }

    pub fn lanes(self) -> Vec<Lane> {
        vec![self.lane; self.count]
    }
}

/// What the values of one type are split into.
#[derive(Default)]
pub(super) struct Shape {
    pub parts: Vec<Part>,
    /// The lanes of all parts, in order.
    pub lanes: Vec<Lane>,
}

/// The shapes and layouts of types, each worked out once.
pub(super) struct Shapes<'cx> {
    cx: &'cx Context,
    layouts: RefCell<DataLayout>,
    known: RefCell<FxHashMap<Type, Rc<Shape>>>,
}

impl<'cx> Shapes<'cx> {
    pub fn new(cx: &'cx Context) -> Result<Self> {
        // C aligns these integers to their size, and MLIR's default layout doesn't.
        let mut layouts = DataLayout::new();
        for width in [8, 16, 32, 64, 128] {
            let alignment = Attribute::dense(cx, Type::vector(cx, [1], Type::I64)?, [Int::new(64, width)])?;
            layouts = layouts.with_entry(Type::integer(cx, width as u32), alignment);
        }
        Ok(Shapes { cx, layouts: RefCell::new(layouts), known: RefCell::default() })
    }

    pub fn layout(&self, ty: Type) -> Result<Layout> {
        self.layouts.borrow_mut().of(self.cx, ty)
    }

    /// How many bytes into `ty` its member `index` lies. An array's may lie outside it.
    pub fn offset(&self, ty: Type, members: Members<'_>, index: u64) -> Result<u64> {
        Ok(match members {
            Members::Repeated(element, _) => self.layout(element)?.stride().wrapping_mul(index),
            Members::Listed(_) => self.layout(ty)?.offsets().get(index as usize).copied().unwrap_or(0),
        })
    }

    pub fn of(&self, ty: Type) -> Result<Rc<Shape>> {
        if let Some(shape) = self.known.borrow().get(&ty) {
            return Ok(shape.clone());
        }
        let parts = deeper(|| self.parts(ty))?;
        let lanes = parts.iter().flat_map(|part| part.lanes()).collect();
        let shape = Rc::new(Shape { parts, lanes });
        self.known.borrow_mut().insert(ty, shape.clone());
        Ok(shape)
    }

    fn parts(&self, ty: Type) -> Result<Vec<Part>> {
        let cx = self.cx;
        if ty.is::<VoidType>(cx) {
            return Ok(Vec::new());
        }
        let Some(members) = Members::of(cx, ty) else {
            return Ok(vec![Part { offset: 0, lane: Lane::of(cx, ty)?, count: 1, is_vector: false }]);
        };
        // It refuses a struct that holds itself, and a scalable vector.
        self.layout(ty)?;
        let too_large =
            || odessa::error!("can't be compiled, since a value of {ty} has over {MAX_LANES} parts");
        if members.len() > MAX_LANES {
            return Err(too_large().note("leave it in memory, and copy it with 'llvm.intr.memcpy'"));
        }
        if let Some(vector) = ty.get::<VectorType>(cx) {
            let lane = Lane::of(cx, vector.element)?;
            return Ok(vec![Part { offset: 0, lane, count: members.len() as usize, is_vector: true }]);
        }
        let mut parts = Vec::new();
        let mut lanes = 0;
        for index in 0..members.len() {
            let start = self.offset(ty, members, index)?;
            let member = self.of(members.ty(index))?;
            lanes += member.lanes.len() as u64;
            if lanes > MAX_LANES {
                return Err(too_large());
            }
            parts.extend(member.parts.iter().map(|&part| Part { offset: start + part.offset, ..part }));
        }
        Ok(parts)
    }

    /// Which lanes of a value of `ty` belong to the member at `position`.
    pub fn lanes_at(&self, mut ty: Type, position: &[i64]) -> Result<std::ops::Range<usize>> {
        let mut start = 0;
        for &index in position {
            let members = Members::of(self.cx, ty).filter(|members| (index as u64) < members.len());
            let Some(members) = members else { bail!("has the position {index}, which {ty} lacks") };
            match members {
                Members::Repeated(element, _) => start += self.of(element)?.lanes.len() * index as usize,
                Members::Listed(types) => {
                    for &earlier in &types[..index as usize] {
                        start += self.of(earlier)?.lanes.len();
                    }
                }
            }
            ty = members.ty(index as u64);
        }
        Ok(start..start + self.of(ty)?.lanes.len())
    }
}
