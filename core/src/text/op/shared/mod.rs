//! Syntax that many dialects share.

mod function;
mod index_list;
mod initializers;

pub use function::FunctionSyntax;
pub use index_list::DynamicIndexList;
