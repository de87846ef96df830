//! What vectors, tensors and memrefs have in common.

use std::fmt;

use super::{MemRefType, OpaqueType, RankedTensorType, UnrankedMemRefType, UnrankedTensorType, VectorType};
use crate::ir::shapes::{HiddenShape, Shaped};
use crate::ir::{Context, Result, Type};
use crate::{bail, ensure};

/// A size, a stride or an offset: a number, or `?` for one that is known only at run time.
///
/// A sum or a product is dynamic if an operand is, or if it overflows; but zero times anything is zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Dim(i64);

impl Dim {
    /// `?`
    pub const DYNAMIC: Dim = Dim(i64::MIN);

    /// The number, unless it is dynamic.
    pub fn fixed(self) -> Option<i64> {
        (!self.is_dynamic()).then_some(self.0)
    }

    /// Whether it is `?`.
    pub fn is_dynamic(self) -> bool {
        self == Dim::DYNAMIC
    }

    /// Whether the two can be equal at run time.
    pub fn is_compatible(self, other: Dim) -> bool {
        self == other || self.is_dynamic() || other.is_dynamic()
    }

    /// The number that attributes such as `static_sizes` store: `i64::MIN` for `?`.
    pub fn to_stored(self) -> i64 {
        self.0
    }

    pub(super) fn verify_sizes(shape: &[Dim]) -> Result {
        match shape.iter().find(|size| size.fixed().is_some_and(|size| size < 0)) {
            Some(size) => bail!("a size can't be negative, found {size}"),
            None => Ok(()),
        }
    }
}

/// `i64::MIN` is `?`, as in MLIR's attributes.
impl From<i64> for Dim {
    fn from(stored: i64) -> Dim {
        Dim(stored)
    }
}

/// `None` is `?`.
impl From<Option<i64>> for Dim {
    fn from(fixed: Option<i64>) -> Dim {
        fixed.map_or(Dim::DYNAMIC, Dim)
    }
}

impl PartialEq<i64> for Dim {
    fn eq(&self, other: &i64) -> bool {
        self.fixed() == Some(*other)
    }
}

impl std::ops::Add for Dim {
    type Output = Dim;

    fn add(self, rhs: Dim) -> Dim {
        self.fixed().zip(rhs.fixed()).and_then(|(a, b)| a.checked_add(b)).into()
    }
}

impl std::ops::Mul for Dim {
    type Output = Dim;

    fn mul(self, rhs: Dim) -> Dim {
        if self == 0 || rhs == 0 {
            return Dim(0);
        }
        self.fixed().zip(rhs.fixed()).and_then(|(a, b)| a.checked_mul(b)).into()
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_dynamic() { f.write_str("?") } else { write!(f, "{}", self.0) }
    }
}

impl fmt::Debug for Dim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Shapes. The shaped types are vectors, tensors, memrefs and those that are [`Shaped`].
impl Type {
    /// Whether it is a ranked or an unranked tensor.
    pub fn is_tensor(self, cx: &Context) -> bool {
        self.is::<RankedTensorType>(cx) || self.is::<UnrankedTensorType>(cx)
    }

    /// Whether it is a ranked or an unranked memref.
    pub fn is_memref(self, cx: &Context) -> bool {
        self.is::<MemRefType>(cx) || self.is::<UnrankedMemRefType>(cx)
    }

    /// Whether it is a vector, a tensor, a memref or a dialect's own shaped type.
    pub fn is_shaped(self, cx: &Context) -> bool {
        self.element_type(cx).is_some()
    }

    /// Whether it may have a shape that it doesn't tell: it has [`HiddenShape`](struct@HiddenShape), or its dialect
    /// keeps it as text.
    pub fn hides_shape(self, cx: &Context) -> bool {
        self.has::<HiddenShape>(cx) || self.is_undeclared(cx)
    }

    /// Whether it is of a loaded dialect that doesn't declare it, so that it may have any trait.
    pub(crate) fn is_undeclared(self, cx: &Context) -> bool {
        self.get::<OpaqueType>(cx).is_some_and(|opaque| cx.dialect(&opaque.dialect).is_some())
    }

    /// The sizes of a shaped type that has a rank.
    pub fn shape(self, cx: &Context) -> Option<&[Dim]> {
        self.shape_and_element(cx)?.0
    }

    /// The number of dimensions of a shaped type that has a rank.
    pub fn rank(self, cx: &Context) -> Option<usize> {
        self.shape(cx).map(<[Dim]>::len)
    }

    /// Whether it has a rank and no dynamic size.
    pub fn has_static_shape(self, cx: &Context) -> bool {
        self.shape(cx).is_some_and(|shape| !shape.contains(&Dim::DYNAMIC))
    }

    /// The product of a static shape, unless it overflows `i64`.
    pub fn element_count(self, cx: &Context) -> Option<u64> {
        let shape = self.shape(cx).filter(|shape| !shape.contains(&Dim::DYNAMIC))?;
        shape.iter().fold(Dim(1), |count, &size| count * size).fixed().map(|count| count as u64)
    }

    /// The type of the elements of a shaped type.
    pub fn element_type(self, cx: &Context) -> Option<Type> {
        self.shape_and_element(cx).map(|(_, element)| element)
    }

    /// The type of the elements of a shaped type, and any other type itself.
    pub fn element_type_or_self(self, cx: &Context) -> Type {
        self.element_type(cx).unwrap_or(self)
    }

    /// The same shaped type with other elements; for any other type, `element` itself.
    pub fn with_element_type(self, cx: &Context, element: Type) -> Result<Type> {
        if let Some(tensor) = self.get::<RankedTensorType>(cx) {
            Type::new(cx, RankedTensorType { element, ..tensor.clone() })
        } else if let Some(vector) = self.get::<VectorType>(cx) {
            Type::new(cx, VectorType { element, ..vector.clone() })
        } else if let Some(memref) = self.get::<MemRefType>(cx) {
            Type::new(cx, MemRefType { element, ..memref.clone() })
        } else if let Some(memref) = self.get::<UnrankedMemRefType>(cx) {
            Type::new(cx, UnrankedMemRefType { element, ..*memref })
        } else if self.is::<UnrankedTensorType>(cx) {
            Type::new(cx, UnrankedTensorType { element })
        } else if let Some(shaped) = self.interface::<dyn Shaped>(cx) {
            shaped.with(cx, shaped.shape(), element)
        } else {
            Ok(element)
        }
    }

    /// The same kind of shaped type with another shape. An unranked type gets a rank.
    pub fn with_shape(self, cx: &Context, shape: impl IntoIterator<Item: Into<Dim>>) -> Result<Type> {
        let shape: Vec<Dim> = shape.into_iter().map(Into::into).collect();
        let Some(element) = self.element_type(cx) else { bail!("expected a shaped type, found {}", self) };
        if let Some(vector) = self.get::<VectorType>(cx) {
            Type::new(cx, VectorType { shape, ..vector.clone() })
        } else if self.is_tensor(cx) {
            let encoding = self.get::<RankedTensorType>(cx).and_then(|tensor| tensor.encoding);
            Type::new(cx, RankedTensorType { shape, element, encoding })
        } else if let Some(shaped) = self.interface::<dyn Shaped>(cx).filter(|_| !self.is_memref(cx)) {
            shaped.with(cx, Some(&shape), element)
        } else {
            let layout = self.get::<MemRefType>(cx).and_then(|memref| memref.layout);
            Type::new(cx, MemRefType { shape, element, layout, memory_space: self.memory_space(cx) })
        }
    }

    /// Whether neither type is shaped, or both are and their shapes can be equal at run time.
    pub fn has_compatible_shape(self, cx: &Context, other: Type) -> bool {
        match (self.shape_and_element(cx), other.shape_and_element(cx)) {
            (Some((Some(ours), _)), Some((Some(theirs), _))) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, &b)| a.is_compatible(b))
            }
            (ours, theirs) => ours.is_some() == theirs.is_some(),
        }
    }

    /// Whether no type is shaped, or all are and one shape at run time suits them all. Scalable
    /// vectors go only with each other.
    pub fn all_have_compatible_shapes(cx: &Context, types: impl IntoIterator<Item = Type>) -> bool {
        let mut first = None;
        let mut known: Option<Vec<Dim>> = None;
        types.into_iter().all(|ty| {
            let kind = (ty.is_shaped(cx), ty.get(cx).is_some_and(VectorType::is_scalable));
            *first.get_or_insert(kind) == kind
                && ty.shape(cx).is_none_or(|shape| refine(known.get_or_insert_with(|| shape.to_vec()), shape))
        })
    }

    /// The number of elements of a constant of this type.
    pub(crate) fn constant_element_count(self, cx: &Context) -> Result<u64> {
        ensure!(self.has_static_shape(cx), "the type of elements must have a static shape, found {}", self);
        match self.element_count(cx) {
            Some(count) => Ok(count),
            None => bail!("{} has more elements than a 64-bit integer can count", self),
        }
    }

    fn shape_and_element(self, cx: &Context) -> Option<(Option<&[Dim]>, Type)> {
        // The common scalars have constant handles, and need no look into the context.
        if self.constant_text().is_some() {
            None
        } else if let Some(tensor) = self.get::<RankedTensorType>(cx) {
            Some((Some(&tensor.shape), tensor.element))
        } else if let Some(memref) = self.get::<MemRefType>(cx) {
            Some((Some(&memref.shape), memref.element))
        } else if let Some(vector) = self.get::<VectorType>(cx) {
            Some((Some(&vector.shape), vector.element))
        } else if let Some(tensor) = self.get::<UnrankedTensorType>(cx) {
            Some((None, tensor.element))
        } else if let Some(memref) = self.get::<UnrankedMemRefType>(cx) {
            Some((None, memref.element))
        } else {
            self.interface::<dyn Shaped>(cx).map(|shaped| (shaped.shape(), shaped.element_type()))
        }
    }
}

/// Fills the dynamic sizes of `known` from `shape`, and tells whether the two agree.
fn refine(known: &mut [Dim], shape: &[Dim]) -> bool {
    known.len() == shape.len()
        && known.iter_mut().zip(shape).all(|(known, &size)| {
            if known.is_dynamic() {
                *known = size;
            }
            known.is_compatible(size)
        })
}
