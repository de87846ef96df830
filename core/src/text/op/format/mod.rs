//! The interpreter of op formats.

mod bindings;
mod parse;
mod plan;
mod print;
mod resolve;
mod table;

pub use bindings::Bindings;
pub use table::{Clause, Directive, Element, Format, Optional, Typed};
