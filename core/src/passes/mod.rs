//! Passes, pipelines of them, and the passes that know ops only through traits and interfaces.

mod canonicalize;
mod cse;
mod inline;
mod licm;
mod mem2reg;
mod options;
mod parallel;
mod pass;
mod pipeline;
mod pipeline_text;
mod sccp;
mod sendable;
pub(crate) mod statistics;
mod symbol_dce;

pub use canonicalize::{Canonicalize, ReconcileUnrealizedCasts};
pub use cse::Cse;
pub use inline::Inline;
pub use licm::LoopInvariantCodeMotion;
pub use mem2reg::Mem2Reg;
#[cfg(feature = "opt")]
pub(crate) use options::apply_option;
pub(crate) use options::apply_options;
pub use options::{OptionDef, PassOption};
pub use pass::{DeclaredPass, Pass, PassDef};
#[cfg(feature = "opt")]
pub(crate) use pipeline::{Care, PassEvent};
pub use pipeline::{PassReport, Pipeline};
pub use sccp::Sccp;
pub use sendable::SendPipeline;
pub use statistics::{Counted, Statistic};
pub use symbol_dce::SymbolDce;
