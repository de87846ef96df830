//! Odessa.

extern crate self as odessa;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
pub mod analysis;
pub mod builtin;
pub mod constraints;
pub mod interfaces;
pub mod ir;
pub mod passes;
pub mod prelude;
pub mod rewrite;
pub mod text;
#[cfg(feature = "opt")]
pub mod tools;
pub mod traits;
mod verifier;

pub use ir::*;
pub use odessa_macros::{
    attach, attr_def, attr_trait, dialect, enum_def, interface, op, op_trait, param_def, pass, pattern,
    type_def, type_trait,
};
#[cfg(feature = "opt")]
pub use tools::opt_main;

#[doc(hidden)]
pub use odessa_macros::__message;
#[doc(hidden)]
pub mod __message {
    pub use crate::ir::{Argument, Displayed};
}
