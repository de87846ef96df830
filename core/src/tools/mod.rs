//! The opt tool, and what definitions give besides code: docs, IRDL, graphs and tests.

mod graph;
#[cfg(feature = "testing")]
mod instances;
mod irdl;
mod opt;
mod reference;
mod regex;
#[cfg(feature = "testing")]
mod testing;

pub use graph::op_graph;
#[cfg(feature = "testing")]
pub use instances::test_generated_ops;
pub use irdl::{dialect_irdl, prepare_for_irdl};
pub use opt::{Exit, Streams, opt_main, run_opt};
pub use reference::dialect_docs;
#[cfg(feature = "testing")]
pub use testing::{check_mlir_file, test_mlir_folder};
