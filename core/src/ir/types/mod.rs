//! The builtin types.

mod memref;
mod scalar;
mod shape;
mod shaped;
mod structured;

pub use memref::{MemRefElement, MemRefLayout, MemRefType, MemorySpace, UnrankedMemRefType};
pub use scalar::{ComplexType, FloatType, IndexType, IntegerType, NoneType, Signedness};
pub use shape::Dim;
pub use shaped::{RankedTensorType, UnrankedTensorType, VectorElement, VectorType};
pub use structured::{FunctionType, OpaqueType, TupleType};
