//! How the parser and the printer reach the syntax that a macro has generated for a type or an attribute.

use super::{Parser, Printer};
use crate::ir::{Edges, Result, Type};

/// The syntax of a dialect's type or attribute, after its name. It is a hook of its `DataDef`, and
/// `H` is `Type` or `Attribute`.
#[doc(hidden)]
#[derive(Debug)]
pub struct DataSyntax<H> {
    /// Also gets the type that was written after an attribute, or that the op's format fixes.
    pub parse: fn(&mut Parser<'_>, Option<Type>) -> Result<H>,
    pub print: fn(H, &mut Printer<'_>),
    pub edges: Edges,
}
