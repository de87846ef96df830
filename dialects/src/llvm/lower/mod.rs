//! `--convert-to-llvm`, and what a dialect of your own needs to take part in it.
//!
//! Add patterns with `#[pattern(set = ConvertToLlvm)]`, and give each type the interface [`LowersToLlvm`]. A pattern may
//! create ops of any dialect that is lowered here, and they are lowered in turn. It may also create an `llvm.func` or an
//! `llvm.mlir.global` just where it needs one: the pass moves those to the module, and keeps one of each name.
//!
//! The conventions are MLIR's, so that its runtime libraries link.

mod arith;
mod branches;
mod build;
mod elementwise;
mod finish;
mod flow;
mod functions;
mod index;
mod integers;
mod math;
mod memref;
mod narrow_floats;
mod runtime;
mod types;
mod wrappers;

use odessa::passes::ReconcileUnrealizedCasts;
use odessa::prelude::*;
use odessa::rewrite::{Conversion, Patterns, TypeConverter};
pub use runtime::{c_string, call_external, printf};
pub use types::*;

use super::Llvm;
use crate::scf::ConvertScfToCf;

/// Lowers func, arith, cf, scf, index, math, ub, memref and every dialect that has patterns for it to the llvm dialect.
#[pass(name = "convert-to-llvm", gives_way)]
#[derive(Debug)]
#[non_exhaustive]
pub struct ConvertToLlvm;

impl Pass for ConvertToLlvm {
    fn run(&self, root: Op, ir: &mut Ir) -> Result {
        if !root.is::<ModuleOp>(ir) {
            return Err(root.error(ir, "can't be lowered on its own; run 'convert-to-llvm' on its module"));
        }
        // Backwards, since some patterns split blocks.
        Conversion::new(Patterns::of::<Self>().with_set::<ConvertScfToCf>())
            .legal_dialect::<Llvm>()
            .types(TypeConverter::new().convert_all(lowered_type))
            .backwards()
            .terminators_first()
            .apply_partial(root, ir)?;
        ReconcileUnrealizedCasts::default().run(root, ir)?;
        finish::finish(root, ir)
    }
}
