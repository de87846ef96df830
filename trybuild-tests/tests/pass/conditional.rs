//! `#[cfg]` on a definition, before its attribute or after.

use framework::prelude::*;

use crate::Pass;

#[cfg(false)]
#[op(dialect = Pass, name = "never", crate = framework)]
pub struct ChosenOp;

#[op(dialect = Pass, name = "nor_this", crate = framework)]
#[cfg(false)]
pub struct ChosenOp;

/// The one that is compiled.
#[op(dialect = Pass, name = "chosen", crate = framework)]
#[cfg(true)]
pub struct ChosenOp;

#[test]
fn only_the_chosen_definition_is_registered() {
    let cx = Context::new();
    assert_eq!(
        ["pass.never", "pass.nor_this", "pass.chosen"].map(|name| cx.op(name).is_some()),
        [false, false, true]
    );
}
