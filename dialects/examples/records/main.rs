//! Records that cost nothing: calls are inlined, and what records remain are flattened to their fields.
//!
//! ```sh
//! cargo run --example records -- dialects/examples/records.mlir --inline --flatten-records --canonicalize
//! ```

mod dialect;

use odessa_dialects as _;

fn main() -> std::process::ExitCode {
    odessa::opt_main()
}
