//! The syntax of ops, blocks and regions: generic, by format, and written by hand.

// Its public types are only for expansions.
#[allow(missing_docs, missing_debug_implementations)]
mod format;
#[allow(missing_docs)]
mod hooks;
mod parser;
mod printer;
mod properties;
mod shared;

pub use parser::{OpParser, Parsed, RegionArgument, UnresolvedOperand};
pub use printer::{Names, OpPrinter, RegionStyle};
pub use shared::{DynamicIndexList, FunctionSyntax, Signature};

/// What the macros' expansions name.
pub(crate) mod plumbing {
    pub use super::format::{Bindings, Choices, Clause, Directive, Element, Format, Optional, Typed};
    pub use super::hooks::{CustomSyntax, NameHints};
}
