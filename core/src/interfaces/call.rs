//! Calls.

use crate::interface;
use crate::ir::{Analyses, Attribute, Dyn, Ir, Op, Value};

/// What a call calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The symbol that this reference names.
    Symbol(Attribute),
    /// A function that is a value.
    Value(Value),
}

/// An op that calls a function, whose results are its own.
#[interface]
pub trait Call {
    /// What it calls.
    fn target(&self, ir: &Ir) -> Callee;

    /// What it passes.
    fn arguments<'a>(&self, ir: &'a Ir) -> &'a [Value];
}

impl Dyn<dyn Call> {
    /// The op that it calls: the symbol, or the op that defines the value.
    pub fn resolve(self, ir: &Ir, analyses: &mut Analyses) -> Option<Op> {
        match self.target(ir) {
            Callee::Symbol(reference) => analyses.resolve(*self, reference.get(ir)?, ir),
            Callee::Value(value) => value.defining_op(ir),
        }
    }
}
