//! What this floor looks for among the hooks of an op's definition.

use super::{Names, OpParser, OpPrinter};
use crate::ir::{Ir, Op, OpState, Result};

/// Hand-written syntax, which covers what follows the op's name.
#[derive(Debug)]
pub struct CustomSyntax {
    pub parse: fn(&mut OpParser<'_>) -> Result<OpState<'static>>,
    pub print: fn(Op, &mut OpPrinter<'_>),
}

/// Suggests names for an op's results and for the arguments of its blocks.
#[derive(Debug)]
pub struct NameHints(pub fn(Op, &Ir, &mut Names));
