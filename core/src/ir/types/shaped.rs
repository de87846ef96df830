//! Vectors and tensors.

use super::{ComplexType, Dim, OpaqueType};
use crate::ir::shapes::TensorEncoding;
use crate::ir::uniquer::builtin;
use crate::ir::{Attribute, Context, DenseArrayAttr, Result, StridedLayoutAttr, Type, TypeKind};
use crate::{bail, ensure};

/// A trait of types that may be the elements of a vector.
#[crate::type_trait]
pub struct VectorElement;

builtin! {
    /// `vector<4x[8]xf32>`
    pub struct VectorType: TypeKind("vector") {
        /// The sizes, all static and positive.
        pub shape: Vec<Dim>,
        /// For each size, whether it is multiplied by a factor that the machine sets. Missing ones are not.
        pub scalable: Vec<bool>,
        /// An integer, `index`, a float, or a type with the trait [`VectorElement`].
        pub element: Type,
    }

    fn normalize(&mut self, _cx: &Context) {
        self.scalable.resize(self.shape.len(), false);
    }

    fn verify(&self, cx: &Context) -> Result {
        let element = self.element;
        ensure!(
            element.is_scalar(cx) || element.has::<VectorElement>(cx) || element.is_undeclared(cx),
            "a vector holds integers, `index`, floats or types with the trait `VectorElement`; found {element}"
        );
        match self.shape.iter().find(|size| size.fixed().is_none_or(|size| size <= 0)) {
            Some(size) => bail!("the sizes of a vector must be static and positive, found {size}"),
            None => Ok(()),
        }
    }
}

impl VectorType {
    /// Whether any size is scalable.
    pub fn is_scalable(&self) -> bool {
        self.scalable.contains(&true)
    }
}

builtin! {
    /// `tensor<4x?xf32>`
    pub struct RankedTensorType: TypeKind("tensor") {
        /// The sizes.
        pub shape: Vec<Dim>,
        /// A scalar, a complex number, a vector or a dialect's type.
        pub element: Type,
        /// Anything else that a dialect says about the data.
        pub encoding: Option<Attribute>,
    }

    fn verify(&self, cx: &Context) -> Result {
        Dim::verify_sizes(&self.shape)?;
        // MLIR can't read these in a tensor type.
        if let Some(encoding) = self.encoding.filter(|attr| attr.is::<StridedLayoutAttr>(cx) || attr.is::<DenseArrayAttr>(cx)) {
            crate::bail!("a tensor's encoding can't be a strided layout or a dense array, found {encoding}");
        }
        UnrankedTensorType { element: self.element }.verify(cx)?;
        match self.encoding.and_then(|attr| attr.interface::<dyn TensorEncoding>(cx)) {
            Some(encoding) => encoding.verify_encoding(cx, &self.shape, self.element),
            None => Ok(()),
        }
    }
}

builtin! {
    /// `tensor<*xf32>`
    pub struct UnrankedTensorType: TypeKind("unranked_tensor") {
        /// A scalar, a complex number, a vector or a dialect's type.
        pub element: Type,
    }

    fn verify(&self, cx: &Context) -> Result {
        let element = self.element;
        ensure!(
            element.is_scalar(cx)
                || element.is::<ComplexType>(cx)
                || element.is::<VectorType>(cx)
                || element.is::<OpaqueType>(cx)
                || !element.is_builtin(cx),
            "a tensor holds scalars, complex numbers, vectors or a dialect's types; found {element}"
        );
        Ok(())
    }
}

/// Vectors and tensors.
impl Type {
    /// The vector of that shape, with no scalable size.
    pub fn vector(cx: &Context, shape: impl IntoIterator<Item: Into<Dim>>, element: Type) -> Result<Type> {
        let shape = shape.into_iter().map(Into::into).collect();
        Type::new(cx, VectorType { shape, scalable: Vec::new(), element })
    }

    /// The tensor of that shape, with no encoding.
    pub fn tensor(cx: &Context, shape: impl IntoIterator<Item: Into<Dim>>, element: Type) -> Result<Type> {
        let shape = shape.into_iter().map(Into::into).collect();
        Type::new(cx, RankedTensorType { shape, element, encoding: None })
    }
}
