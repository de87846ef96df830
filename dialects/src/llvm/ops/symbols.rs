//! Finding the functions and globals that ops name.
//!
//! An unregistered op may be a module of its own. So inside one, a name that isn't found is no error.

use odessa::prelude::*;
use odessa::traits::{IsolatedFromAbove, SymbolTable};
use odessa::{Analyses, SymbolRefAttr, Text};

use crate::llvm::ComdatSelectorOp;

/// The symbol that `user` names, or `None` if that can't be known.
pub(super) fn find(user: Op, name: &Text, ir: &Ir, analyses: &mut Analyses) -> Result<Option<Op>> {
    let found = analyses.symbol(user, name, ir);
    ensure!(found.is_some() || is_in_unregistered_op(user, ir), "refers to '@{name}', which is not defined");
    Ok(found.filter(|&symbol| !may_be_shadowed(symbol, user, ir)))
}

fn is_in_unregistered_op(op: Op, ir: &Ir) -> bool {
    op.ancestors(ir).any(|ancestor| ancestor.def(ir).is_none())
}

/// Whether an unregistered op lies between `user` and the table of `symbol`.
fn may_be_shadowed(symbol: Op, user: Op, ir: &Ir) -> bool {
    user.ancestors(ir).take_while(|&op| Some(op) != symbol.parent(ir)).any(|op| op.def(ir).is_none())
}

pub(super) fn check_comdat(
    user: Op,
    comdat: Option<&SymbolRefAttr>,
    ir: &Ir,
    analyses: &mut Analyses,
) -> Result {
    let Some(comdat) = comdat.filter(|_| !is_in_unregistered_op(user, ir)) else { return Ok(()) };
    let selector = analyses.resolve(user, comdat, ir);
    ensure!(
        selector.is_some_and(|op| op.is::<ComdatSelectorOp>(ir)),
        "has a comdat that is no 'llvm.comdat_selector'"
    );
    Ok(())
}

pub(super) fn check_is_in_module(op: Op, ir: &Ir) -> Result {
    let may_be_module =
        |op: Op| op.def(ir).is_none() || op.has::<SymbolTable>(ir) && op.has::<IsolatedFromAbove>(ir);
    ensure!(op.parent(ir).is_none_or(may_be_module), "must stand directly in a module");
    Ok(())
}
