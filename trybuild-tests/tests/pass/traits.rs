//! Traits from other crates, under other names, declared later, and declared in a function.

use framework::prelude::*;
use framework::traits::HasParent;
use odessa_trybuild_tests::{Cost, Field as Body, NegOp, Ring as Base};

use crate::{Pass, traits_of};

/// Lists some traits twice, and one that is declared below.
#[op(dialect = Pass, name = "twice", traits = [Base, Both, Body, Both, Later, HasParent<ModuleOp>], crate = framework)]
pub struct TwiceOp;

/// A group of another crate's traits.
#[op_trait(group = [Base, Body], crate = framework)]
pub struct Both;

/// Requires a group.
#[op_trait(requires = [Both], crate = framework)]
pub struct Later;

/// The interface and the op both come from another crate.
#[attach(crate = framework)]
impl Cost for NegOp {
    fn cost(&self, ir: &Ir) -> u32 {
        u32::from(self.input(ir).ty(ir) == Type::I1)
    }
}

#[test]
fn the_first_of_duplicates_counts() {
    assert_eq!(traits_of::<TwiceOp>(), ["Ring", "Field", "Later", "HasParent"]);
}

#[test]
fn an_interface_is_attached_from_a_third_crate() {
    assert_eq!(traits_of::<NegOp>(), ["Ring", "Cost"]);
}

#[test]
fn definitions_may_stand_in_a_function() {
    #[op_trait(requires = [Base], crate = framework)]
    pub struct Local;

    #[op(dialect = Pass, name = "local", traits = [Base, Local], crate = framework)]
    struct LocalOp;

    assert_eq!(traits_of::<LocalOp>(), ["Ring", "Local"]);
}
