//! LLVM's IR: its types, its instructions and intrinsics, and its metadata as attributes.
//!
//! An op, a type or an attribute with this prefix that is not declared here is kept unchecked.

mod attributes;
mod constraints;
mod enums;
mod types;

pub use attributes::*;
pub use constraints::*;
pub use enums::*;
use odessa::prelude::*;
pub use types::*;

/// LLVM's IR.
#[dialect(name = "llvm", depends = [crate::dlti::Dlti], gives_way, allow_unknown_ops, allow_unknown_data)]
pub struct Llvm;
