//! The integration tests of `odessa-dialects`, in one binary to keep linking short.

use odessa_dialects as _;

mod bytecode;
mod canonicalize;
#[cfg(target_os = "linux")]
mod capped;
mod definitions;
mod doc_examples;
mod export;
mod layout;
mod loop_mapping;
mod middle;
mod round_trips;
mod tutorial;

#[test]
fn mlir_files() {
    odessa::tools::test_mlir_folder("tests/mlir");
}
