//! Definitions beside a user's items that have the names of standard ones.

#![allow(dead_code)]

use ::framework::constraints::{Attr, I64Attr, OpResult, Operand};
use ::framework::{attr_def, enum_def, interface, op, op_trait};

use crate::Pass;

struct Result;
struct Option;
struct Vec;
struct Box;
struct String;
struct Some;
struct None;
struct Ok;
struct Err;
struct Op;
struct Ir;
struct Value;
struct Clone;
mod core {}
mod std {}

#[op_trait(crate = ::framework)]
struct Marked;

#[interface(requires = [Marked], crate = ::framework)]
trait Weighed {
    fn weight(&self, ir: &::framework::Ir) -> i64;
}

#[enum_def(crate = ::framework)]
enum Choice {
    None,
    Some,
}

#[enum_def(dialect = Pass, name = "choices", flags, crate = ::framework)]
enum Choices {
    Some,
    Ok,
}

#[attr_def(dialect = Pass, name = "shadowed", format = "`<` struct(params) `>`", alias = "shadowed", crate = ::framework)]
struct ShadowedAttr {
    #[field(default = 3)]
    size: u32,
    choices: ::std::vec::Vec<Choice>,
}

/// Fields may have the names of the arguments and locals of generated code.
#[op(dialect = Pass, name = "shadowed", traits = [Marked, Weighed], crate = ::framework)]
struct ShadowedOp {
    ir: ::std::vec::Vec<Operand>,
    op: ::std::option::Option<Operand>,
    #[field(default = 1)]
    value: Attr<I64Attr>,
    state: Attr<Choice>,
    choices: ::std::option::Option<Attr<Choices>>,
    result: OpResult,
    body: ::framework::Region,
}

impl Weighed for ShadowedOp {
    fn weight(&self, ir: &::framework::Ir) -> i64 {
        self.value(ir)
    }
}
