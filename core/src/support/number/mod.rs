//! Integers of any width and floats of every MLIR format, with the arithmetic that folding needs.

mod decimal;
mod float;
mod float_format;
mod int;

pub use float::Float;
pub use float_format::{FloatFormat, Rounding};
pub use int::Int;
