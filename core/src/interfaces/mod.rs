//! The standard interfaces, through which generic code knows an op or a dialect.

mod branch;
mod call;
mod cast;
mod dialect;
mod effects;
mod fold;
mod function;
mod handles;
mod loops;
mod parallel;
mod region_branch;
mod slice;
mod symbol;
mod view;

pub use branch::*;
pub use call::*;
pub use cast::*;
pub use dialect::*;
pub use effects::*;
pub use fold::*;
pub use function::*;
pub use handles::HandleRole;
pub(crate) use handles::verify_handles;
pub use loops::*;
pub use parallel::*;
pub use region_branch::*;
pub use slice::*;
pub use symbol::*;
pub use view::*;
