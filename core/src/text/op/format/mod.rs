//! The interpreter of op formats.
//!
//! The macro has checked a format and emitted it as a `table`. On first use that becomes a `plan`. To `parse` is to
//! fill `bindings` element by element, and then to `resolve` them into an op. To `print` is to follow the plan's steps,
//! unless the op has something that they can't `express`, or their text would not `read_back`: then the op is printed
//! in generic form.

mod bindings;
mod express;
mod parse;
mod plan;
mod print;
mod read_back;
mod resolve;
mod spacing;
mod table;

pub use bindings::Bindings;
pub use table::{Choices, Clause, Directive, Element, Format, Optional, Typed};
