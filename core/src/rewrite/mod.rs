//! Changing the IR with patterns: greedily to a fixed point, or as a conversion to a set of legal ops.

mod casts;
mod constants;
mod conversion;
mod folding;
mod greedy;
mod pattern;
mod rewriter;
mod signatures;
mod types;
mod unreachable;
mod worklist;

pub(crate) use casts::reconcile_casts;
pub(crate) use constants::ConstantPool;
pub use conversion::Conversion;
pub(crate) use folding::fold_with_traits;
pub use greedy::Greedy;
pub(crate) use greedy::Schedule;
pub use pattern::{Failure, NoMatch, Pattern, PatternDef, PatternRoot, Patterns, Rewrite, require};
pub use rewriter::Rewriter;
pub use types::TypeConverter;
pub(crate) use worklist::Worklist;
