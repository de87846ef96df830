//! Odessa.

extern crate self as odessa;

pub mod ir;

pub use ir::*;

#[doc(hidden)]
pub use odessa_macros::__message;
#[doc(hidden)]
pub mod __message {
    pub use crate::ir::{Argument, Displayed};
}
