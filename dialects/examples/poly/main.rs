//! A small compiler of polynomials: a dialect, its simplifications, and a lowering to arith, scf and tensor.
//!
//! ```sh
//! cargo run --example poly -- dialects/examples/poly.mlir --canonicalize --lower-poly
//! ```
//!
//! Nothing is registered by hand: the tool knows every dialect, pattern and pass that is linked into it.

mod dialect;
mod lower;
mod simplify;

fn main() -> std::process::ExitCode {
    odessa::opt_main()
}
