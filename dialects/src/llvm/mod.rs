//! LLVM's IR: its types, its instructions and intrinsics, and its metadata as attributes.
//!
//! An op, a type or an attribute with this prefix that is not declared here is kept unchecked.

mod attributes;
mod backend;
mod bytecode;
mod constraints;
mod enums;
mod export;
mod inlining;
pub mod intrinsics;
#[cfg(feature = "jit")]
pub mod jit;
mod layout;
#[cfg(feature = "lower")]
pub mod lower;
mod ops;
mod parameters;
mod patterns;
mod slots;
mod stamps;
mod syntax;
mod types;

pub use attributes::*;
pub use constraints::*;
pub use enums::*;
pub use export::EmitLlvm;
use odessa::inlining::Inliner;
use odessa::interfaces::{MaterializeConstant, VerifyAttribute};
use odessa::prelude::*;
pub use ops::*;
pub use types::*;

/// LLVM's IR.
#[dialect(
    name = "llvm",
    depends = [crate::dlti::Dlti],
    traits = [Inliner, MaterializeConstant, VerifyAttribute],
    gives_way,
    allow_unknown_ops,
    allow_unknown_data
)]
#[derive(Debug)]
pub struct Llvm;
