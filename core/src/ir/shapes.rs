//! Interfaces by which a dialect's own types and attributes take part in shapes.

use super::{Context, Dim, Result, Type};

/// A type that has a shape and an element type, as tensors do.
///
/// [`Type::shape`], [`Type::element_type`] and their kin then answer for it, and with them the constraints
/// `ShapedOf`, `Rank` and `StaticShape`, the relations `same_shape` and `same_element_type`, and the traits on shapes.
#[crate::interface(on = Type)]
pub trait Shaped {
    /// Its sizes, if it has a rank.
    fn shape(&self) -> Option<&[Dim]>;

    /// The type of its elements.
    fn element_type(&self) -> Type;

    /// The same type with this shape and this element type. The shape is `None` only if its own is.
    fn with(&self, cx: &Context, shape: Option<&[Dim]>, element: Type) -> Result<Type>;
}

/// A type that has a shape and an element type, but doesn't tell them: one whose text is kept as it stands, say.
///
/// Rules on shapes and element types let it pass, since they can't know better. See [`Type::hides_shape`].
#[crate::type_trait]
#[derive(Debug)]
pub struct HiddenShape;

/// An attribute that checks each tensor type whose encoding it is.
#[crate::interface(on = Attribute)]
pub trait TensorEncoding {
    /// Fails if it can't describe a tensor of this shape and this element type.
    fn verify_encoding(&self, cx: &Context, shape: &[Dim], element: Type) -> Result;
}
