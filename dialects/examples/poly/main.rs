//! A small compiler of polynomials: a dialect, its simplifications, and a lowering to code that runs.
//!
//! ```sh
//! cargo run --example poly -- dialects/examples/poly.mlir --lower-poly --convert-to-llvm --run
//! ```
//!
//! Nothing is registered by hand: the tool knows every dialect, pattern and pass that is linked into it.

mod dialect;
mod lower;
mod simplify;

fn main() -> std::process::ExitCode {
    odessa::opt_main()
}
