//! Memrefs, with their layouts and memory spaces.
//!
//! The identity layout and the default space are stored as `None` however they were spelt, so that memrefs which
//! print alike are one type.

use super::{ComplexType, Dim, VectorType};
use crate::ir::uniquer::builtin;
use crate::ir::{
    AffineExpr, AffineMap, AffineMapAttr, AffineOperator, Attribute, Context, DictionaryAttr, IntegerAttr,
    OpaqueAttr, Result, StridedLayoutAttr, StringAttr, Type, TypeKind,
};
use crate::{bail, ensure};

/// A trait of types that may be the elements of a memref.
#[crate::type_trait]
pub struct MemRefElement;

/// A trait of attributes that may be the memory space of a memref.
#[crate::attr_trait]
pub struct MemorySpace;

/// An interface of attributes that may be the layout of a memref.
#[crate::interface(on = Attribute)]
pub trait MemRefLayout {
    /// The map from indices to places in memory.
    fn affine_map(&self, cx: &Context) -> AffineMap;

    /// Checks that the layout suits a memref of this shape.
    fn verify_layout(&self, cx: &Context, shape: &[Dim]) -> Result {
        verify_rank("dimensions", self.affine_map(cx).dims as usize, shape)
    }

    /// The same layout as strides and an offset, if it can be said so.
    fn strided(&self, cx: &Context, shape: &[Dim]) -> Option<StridedLayoutAttr> {
        let map = self.affine_map(cx);
        if map.is_identity() {
            return Some(StridedLayoutAttr::row_major(shape));
        }
        let [place] = map.results.as_slice() else { return None };
        let mut layout = StridedLayoutAttr { strides: vec![Dim::from(0); shape.len()], offset: Dim::from(0) };
        add_terms(&mut layout, place, Dim::from(1)).map(|()| layout)
    }
}

fn verify_rank(what: &str, count: usize, shape: &[Dim]) -> Result {
    let rank = shape.len();
    ensure!(count == rank, "the layout of a memref of rank {rank} must have {rank} {what}, found {count}");
    Ok(())
}

/// Adds `factor * expr` to the strides and the offset, if it is linear in the dimensions.
fn add_terms(layout: &mut StridedLayoutAttr, expr: &AffineExpr, factor: Dim) -> Option<()> {
    match expr {
        AffineExpr::Dim(position) => {
            let stride = layout.strides.get_mut(*position as usize)?;
            *stride = *stride + factor;
        }
        AffineExpr::Symbol(_) | AffineExpr::Constant(_) => {
            layout.offset = layout.offset + factor * expr.as_constant().into();
        }
        AffineExpr::Binary(binary) => match binary.operator {
            AffineOperator::Add => {
                add_terms(layout, &binary.lhs, factor)?;
                add_terms(layout, &binary.rhs, factor)?;
            }
            AffineOperator::Mul if binary.rhs.is_symbolic() => {
                add_terms(layout, &binary.lhs, factor * binary.rhs.as_constant().into())?;
            }
            _ => return None,
        },
    }
    Some(())
}

// Builtin attributes have no list of traits: `as_layout` knows these two by name.
impl ListsMemRefLayoutInterface for AffineMapAttr {}
impl ListsMemRefLayoutInterface for StridedLayoutAttr {}

impl MemRefLayout for AffineMapAttr {
    fn affine_map(&self, _cx: &Context) -> AffineMap {
        self.map.clone()
    }
}

impl MemRefLayout for StridedLayoutAttr {
    fn affine_map(&self, _cx: &Context) -> AffineMap {
        let mut symbols = 0;
        let mut term = |dim: Dim| {
            symbols += u32::from(dim.is_dynamic());
            dim.fixed().map_or_else(|| AffineExpr::Symbol(symbols - 1), AffineExpr::Constant)
        };
        let offset = term(self.offset);
        let strides = self.strides.iter().zip(0..);
        let place = strides.fold(offset, |sum, (&stride, dim)| sum + AffineExpr::Dim(dim) * term(stride));
        AffineMap { dims: self.strides.len() as u32, symbols, results: vec![place] }
    }

    fn verify_layout(&self, _cx: &Context, shape: &[Dim]) -> Result {
        verify_rank("strides", self.strides.len(), shape)
    }

    fn strided(&self, _cx: &Context, _shape: &[Dim]) -> Option<StridedLayoutAttr> {
        Some(self.clone())
    }
}

impl Attribute {
    /// The attribute as a memref's layout: an affine map, strides, or one that lists [`MemRefLayout`].
    pub fn as_layout(self, cx: &Context) -> Option<&dyn MemRefLayout> {
        match (self.get::<StridedLayoutAttr>(cx), self.get::<AffineMapAttr>(cx)) {
            (Some(strided), _) => Some(strided),
            (_, Some(map)) => Some(map),
            _ => self.interface::<dyn MemRefLayout>(cx),
        }
    }
}

builtin! {
    /// `memref<4x?xf32, strided<[?, 1]>, 3>`
    pub struct MemRefType: TypeKind("memref") {
        /// The sizes.
        pub shape: Vec<Dim>,
        /// A scalar, a complex number, a vector, a memref, or a type with the trait [`MemRefElement`].
        pub element: Type,
        /// `None` for the identity; see [`Attribute::as_layout`].
        pub layout: Option<Attribute>,
        /// `None` for the default, which the integer 0 also stands for.
        pub memory_space: Option<Attribute>,
    }

    fn normalize(&mut self, cx: &Context) {
        let rank = self.shape.len();
        let is_identity = |AffineMapAttr { map }: &AffineMapAttr| map.is_identity() && map.results.len() == rank;
        self.layout.take_if(|layout| layout.get(cx).is_some_and(is_identity));
        drop_default_space(cx, &mut self.memory_space);
    }

    fn verify(&self, cx: &Context) -> Result {
        Dim::verify_sizes(&self.shape)?;
        UnrankedMemRefType { element: self.element, memory_space: self.memory_space }.verify(cx)?;
        let Some(layout) = self.layout else { return Ok(()) };
        match layout.as_layout(cx) {
            Some(layout) => layout.verify_layout(cx, &self.shape),
            None => bail!("a memref's layout is an affine map, `strided<…>` or a `MemRefLayout`; found {layout}"),
        }
    }
}

impl MemRefType {
    /// The layout as strides and an offset, if it can be said so.
    pub fn strided(&self, cx: &Context) -> Option<StridedLayoutAttr> {
        match self.layout {
            Some(layout) => layout.as_layout(cx)?.strided(cx, &self.shape),
            None => Some(StridedLayoutAttr::row_major(&self.shape)),
        }
    }

    /// The layout as an affine map.
    pub fn affine_map(&self, cx: &Context) -> AffineMap {
        let layout = self.layout.and_then(|layout| layout.as_layout(cx));
        layout.map_or_else(|| AffineMap::identity(self.shape.len() as u32), |layout| layout.affine_map(cx))
    }
}

builtin! {
    /// `memref<*xf32, 3>`
    pub struct UnrankedMemRefType: TypeKind("unranked_memref") {
        /// As for [`MemRefType`].
        pub element: Type,
        /// As for [`MemRefType`].
        pub memory_space: Option<Attribute>,
    }

    fn normalize(&mut self, cx: &Context) {
        drop_default_space(cx, &mut self.memory_space);
    }

    fn verify(&self, cx: &Context) -> Result {
        let element = self.element;
        ensure!(
            element.is_scalar(cx)
                || element.is::<ComplexType>(cx)
                || element.is::<VectorType>(cx)
                || element.is_memref(cx)
                || element.has::<MemRefElement>(cx)
                || element.is_undeclared(cx),
            "a memref holds scalars, complex numbers, vectors, memrefs or types with the trait `MemRefElement`; found {element}"
        );
        let Some(space) = self.memory_space else { return Ok(()) };
        ensure!(
            space.is::<IntegerAttr>(cx)
                || space.is::<StringAttr>(cx)
                || space.is::<DictionaryAttr>(cx)
                || space.has::<MemorySpace>(cx)
                || space.get::<OpaqueAttr>(cx).is_some_and(|opaque| cx.dialect(&opaque.dialect).is_some()),
            "a memory space is an integer, a string, a dictionary or an attribute with the trait `MemorySpace`; found {space}"
        );
        Ok(())
    }
}

fn drop_default_space(cx: &Context, space: &mut Option<Attribute>) {
    space.take_if(|space| space.get::<IntegerAttr>(cx).is_some_and(|integer| integer.value.is_zero()));
}

/// Memrefs.
impl Type {
    /// The memref of that shape, with the identity layout, in the default memory space.
    pub fn memref(cx: &Context, shape: impl IntoIterator<Item: Into<Dim>>, element: Type) -> Result<Type> {
        let shape = shape.into_iter().map(Into::into).collect();
        Type::new(cx, MemRefType { shape, element, layout: None, memory_space: None })
    }

    /// The memory space of a ranked or an unranked memref, unless it is the default.
    pub fn memory_space(self, cx: &Context) -> Option<Attribute> {
        match self.get::<MemRefType>(cx) {
            Some(memref) => memref.memory_space,
            None => self.get::<UnrankedMemRefType>(cx)?.memory_space,
        }
    }
}
