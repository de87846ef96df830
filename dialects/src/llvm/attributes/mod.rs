//! The attributes of this dialect, most of which stand for LLVM's metadata.

mod aliasing;
mod debug_enums;
mod debug_expressions;
mod debug_scopes;
mod debug_types;
mod dwarf;
mod functions;
mod loops;
mod modules;
mod values;

pub use aliasing::*;
pub use debug_enums::*;
pub use debug_expressions::*;
pub use debug_scopes::*;
pub use debug_types::*;
pub use dwarf::*;
pub use functions::*;
pub use loops::*;
pub use modules::*;
pub use values::*;
