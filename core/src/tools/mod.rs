//! The opt tool, and tests that are written as `.mlir` files.

mod opt;
#[cfg(feature = "testing")]
mod testing;

pub use opt::{Exit, Streams, opt_main, run_opt};
#[cfg(feature = "testing")]
pub use testing::{check_mlir_file, test_mlir_folder};
