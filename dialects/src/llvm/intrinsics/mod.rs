//! LLVM's intrinsics, `llvm.intr.…`. Operands come in the order of LLVM's own; those that must be constants are
//! attributes.
//!
//! The families `vp`, `coro`, `matrix` and, but for one op, `experimental` are not declared.

mod debug;
mod floats;
mod hints;
mod integers;
mod memory;
mod runtime;
mod vectors;

pub use debug::*;
pub use floats::*;
pub use hints::*;
pub use integers::*;
pub use memory::*;
pub use runtime::*;
pub use vectors::*;
