//! MLIR's text: reading it, writing it, and the [`Parser`] and [`Printer`] for syntax written by hand.
//!
//! Each direction has two layers. [`Parser`] and [`Printer`] know tokens, types, attributes and locations, and need only
//! a context. [`OpParser`] and [`OpPrinter`] wrap them, and add what needs an IR: ops, regions and the names of values.

pub(crate) mod data_format;
mod data_syntax;
pub(crate) mod lexer;
pub(crate) mod op;
mod options;
mod parser;
mod printer;
#[doc(hidden)]
pub mod props;
mod render;
mod resources;
mod source;

pub use data_format::{EnumKind, ParamSyntax, Verbatim};
pub use data_syntax::DataSyntax;
pub use op::{
    DynamicIndexList, FunctionSyntax, Names, OpParser, OpPrinter, Parsed, RegionArgument, RegionStyle,
    Signature, UnresolvedOperand,
};
pub use options::{Limits, ParseOptions, PrintOptions};
pub(crate) use parser::{DeferredLocation, FileNames, Fragment, Progress, TrailingLocation};
pub use parser::{Parser, Position};
pub(crate) use printer::FragmentPrinter;
pub use printer::Printer;
pub use resources::{ExternalResources, ResourceValue};
pub use source::Source;
