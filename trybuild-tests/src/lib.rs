//! Definitions that the cases in `tests/` import, so that these come from another crate.

use odessa::prelude::*;

/// The dialect of the cases.
#[dialect(name = "demo")]
pub struct Demo;

/// Requires nothing.
#[op_trait]
pub struct Ring;

/// Requires [`Ring`].
#[op_trait(requires = [Ring])]
pub struct Field;

/// An interface on a struct.
#[interface]
pub struct Binary {
    lhs: Operand,
    rhs: Operand,
}

/// An interface on a trait.
#[interface(requires = [Ring])]
pub trait Cost {
    /// What the op costs.
    fn cost(&self, ir: &Ir) -> u32;
}

/// Has what [`Cost`] requires, and does not list it.
#[op(dialect = Demo, name = "neg", traits = [Ring])]
pub struct NegOp {
    input: Operand,
}

/// The examples in the pages on the macros.
#[cfg(doctest)]
#[doc = include_str!("../../docs/macros.md")]
#[doc = include_str!("../../docs/formats.md")]
#[doc = include_str!("../../docs/types-and-attributes.md")]
struct Manual;

/// The examples in the pages on transforming.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rewriting.md")]
#[doc = include_str!("../../docs/passes.md")]
struct Transforming;
