//! Compiles the llvm dialect to machine code with Cranelift: to run it in this process, or as an object file.
//!
//! [`Jit`] compiles a module and gives a [`Program`], whose functions Rust calls. [`EmitObject`] writes an
//! object file. They are the tool's `--run` and `--emit-object`. The code is for the machine that compiles it, whatever the module's triple and
//! data layout say.

// A module becomes a `unit`: its `symbols`, the bytes of its `data`, and each `function` through `emit`. `link` hands
// the unit to an `object` file, or to memory, where `execute` enters it. Only `execute` has unsafe code.

mod constants;
mod data;
mod emit;
mod execute;
mod function;
mod link;
mod object;
mod shapes;
mod symbols;
mod target;
mod unit;

pub use execute::{CValue, Function, Jit, Program, Signature};
pub use object::EmitObject;
use odessa::prelude::*;

use super::backend::Fields;

/// What every part of the compiler looks things up in.
#[derive(Clone, Copy)]
struct Env<'a> {
    ir: &'a Ir,
    target: target::Target,
    symbols: &'a symbols::Symbols<'a>,
    shapes: &'a shapes::Shapes<'a>,
}

impl<'a> Env<'a> {
    fn fields(self, op: Op) -> Fields<'a> {
        Fields { op, ir: self.ir }
    }
}

/// The error for `what` Cranelift has no means for.
fn unsupported(what: impl std::fmt::Display) -> Diagnostic {
    odessa::error!("can't be compiled, since Cranelift has no {}", what.to_string())
        .note("'--emit-llvm' writes text that clang compiles")
}

/// A failure that Cranelift or the system reports.
fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    odessa::error!("can't be compiled: {}", cause.to_string())
}
