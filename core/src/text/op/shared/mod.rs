//! Syntax that many dialects share.

mod function;
mod index_list;
mod initializers;
mod signature;

pub use function::FunctionSyntax;
pub use index_list::DynamicIndexList;
pub use signature::Signature;
