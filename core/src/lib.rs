//! Declare an MLIR-style dialect on plain structs; read, verify, rewrite and write MLIR 22's text and bytecode.
//!
//! ```
//! use odessa::prelude::*;
//!
//! #[dialect(name = "calc")]
//! pub struct Calc;
//!
//! /// Gives a number.
//! #[op(dialect = Calc, name = "number", traits = [Pure], format = "$value attr-dict")]
//! pub struct NumberOp {
//!     value: Attr<I64Attr>,
//!     result: OpResult<I64>,
//! }
//!
//! fn main() -> Result {
//!     let mut ir = Ir::new(&Context::new());
//!     let module = ir.parse("%n = calc.number 7")?;
//!     let number = module.walk(&ir).find_map(|op| op.cast::<NumberOp>(&ir));
//!     assert_eq!(number.map(|op| op.value(&ir)), Some(7));
//!     Ok(())
//! }
//! ```
//!
//! | to | see |
//! |---|---|
//! | declare | [`macro@dialect`], [`macro@op`], [`macro@type_def`], [`macro@attr_def`], [`macro@enum_def`], [`macro@op_trait`], [`macro@interface`] |
//! | say what fields hold and ops are | [`constraints`], [`traits`], [`interfaces`] |
//! | read, build and change IR | [`Context`], [`Ir`], [`Op`], [`Builder`], [`text`], [`bytecode`] |
//! | transform it | [`rewrite`], [`passes`] |
//! | write it in another language | [`translations`], [`layout`] |
//!
//! The feature `opt` adds `opt_main` and the `tools`, `testing` adds test support, and `parallel`, which is on
//! by default, reads, verifies and prints large IR on several threads. The manual is in the repository's `docs/`.

#![warn(missing_debug_implementations)]

extern crate self as odessa;

#[doc(hidden)]
#[path = "private/mod.rs"]
#[allow(missing_debug_implementations)]
pub mod __private;
pub mod analysis;
pub mod branching;
pub mod builtin;
pub mod bytecode;
pub mod constraints;
pub mod dataflow;
pub mod inlining;
pub mod interfaces;
mod ir;
pub mod layout;
pub mod passes;
pub mod prelude;
pub mod rewrite;
pub mod slots;
mod support;
pub mod symbols;
pub mod text;
#[cfg(feature = "opt")]
pub mod tools;
pub mod traits;
pub mod translations;
mod verifier;

pub use ir::*;
pub use odessa_macros::{
    attach, attr_def, attr_trait, dialect, enum_def, interface, op, op_trait, param_def, pass, pattern,
    translation, type_def, type_trait,
};
#[doc(inline)]
pub use text::props;
#[cfg(feature = "opt")]
pub use tools::opt_main;

#[doc(hidden)]
pub use odessa_macros::__message;
#[doc(hidden)]
pub mod __message {
    pub use crate::ir::{Argument, Displayed};
}
