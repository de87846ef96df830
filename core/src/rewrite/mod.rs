//! Changing the IR with patterns: greedily to a fixed point, or as a conversion to a set of legal ops.

mod casts;
mod constants;
mod conversion;
mod converting;
mod dead_code;
mod folding;
mod greedy;
mod incoming;
mod merging;
mod pattern;
mod rewriter;
mod signatures;
mod types;
mod unreachable;

pub(crate) use casts::reconcile_casts;
pub(crate) use constants::ConstantPool;
pub use conversion::Conversion;
pub(crate) use folding::fold_with_traits;
pub use greedy::Greedy;
pub(crate) use greedy::{RegionSimplify, Schedule};
pub use pattern::{Expanded, Failure, NoMatch, Pattern, PatternDef, PatternRoot, Patterns, Rewrite, require};
pub use rewriter::Rewriter;
pub use types::TypeConverter;
