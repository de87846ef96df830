//! Formats: ODS's language, held against the rules of the macros.
//!
//! The macros take the same language, but refuse a few formats that MLIR takes, and a refusal would break the build. So
//! each of their errors is foreseen here. A format is then mended, or given up with the reason.

mod data;
mod neighbours;
mod op;
mod syntax;

pub use data::{of_data, of_enum};
pub use op::{OpFormat, of_op};
