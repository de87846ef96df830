//! The builtin attributes.

mod dense;
mod layout;
mod resource;
mod scalar;
mod sparse;
mod structured;

pub(crate) use dense::ScalarLayout;
pub use dense::{DenseArrayAttr, DenseElementsAttr, DenseStringsAttr, Scalar};
pub use layout::{AffineMapAttr, IntegerSetAttr, StridedLayoutAttr};
pub(in crate::ir) use resource::Resources;
pub use resource::{Blob, BlobResource, DenseResourceAttr};
pub use scalar::{FloatAttr, IntegerAttr, OpaqueAttr, StringAttr, SymbolRefAttr, TypeAttr, UnitAttr};
pub use sparse::SparseElementsAttr;
pub use structured::{ArrayAttr, DictionaryAttr, DistinctAttr};
