//! The opt tool, with every dialect of this crate.

use odessa_dialects as _;

fn main() -> std::process::ExitCode {
    odessa::opt_main()
}
