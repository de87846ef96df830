//! MLIR 22's core dialects, declared with [`odessa`]'s public API alone. Each is a module and a cargo feature.
//!
//! Naming this crate is enough for `Context::new()` to know them: `use odessa_dialects as _;`.

#![warn(missing_debug_implementations)]

#[cfg(feature = "arith")]
pub mod arith;
#[cfg(feature = "cf")]
pub mod cf;
#[cfg(feature = "dlti")]
pub mod dlti;
#[cfg(feature = "func")]
pub mod func;
#[cfg(feature = "index")]
pub mod index;
#[cfg(feature = "llvm")]
pub mod llvm;
#[cfg(feature = "math")]
pub mod math;
#[cfg(feature = "memref")]
pub mod memref;
#[cfg(feature = "omp")]
pub mod omp;
#[cfg(feature = "scf")]
pub mod scf;
mod shared;
#[cfg(feature = "tensor")]
pub mod tensor;
#[cfg(feature = "ub")]
pub mod ub;

/// The Rust examples of the manual's pages that use these dialects.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident = $page:literal,)*) => {$(
            #[doc = include_str!(concat!("../../docs/", $page, ".md"))]
            struct $name;
        )*};
    }

    pages! {
        Analyses = "analyses",
        Bytecode = "bytecode",
        Importing = "importing",
        Ir = "ir",
        MachineCode = "machine-code",
        Readme = "../README",
        Testing = "testing",
        Tool = "tool",
        TraitsAndInterfaces = "traits-and-interfaces",
        Verification = "verification",
    }
}
