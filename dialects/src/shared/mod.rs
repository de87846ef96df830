//! Rules that several dialects have in common.

#[cfg(any(feature = "memref", feature = "tensor"))]
pub(crate) mod casts;
#[cfg(any(feature = "arith", feature = "index", feature = "llvm"))]
pub(crate) mod integers;
#[cfg(any(feature = "memref", feature = "tensor"))]
pub(crate) mod reshapes;
#[cfg(any(feature = "memref", feature = "tensor"))]
pub(crate) mod shapes;
#[cfg(any(feature = "memref", feature = "tensor"))]
pub(crate) mod sizes;
