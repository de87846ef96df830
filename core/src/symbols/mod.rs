//! The uses of symbols: finding them, replacing them, and renaming and inserting symbols.
//!
//! A reference counts wherever it stands in an op's attributes or in the types of what the op defines, at any depth,
//! and even in the text of an unregistered type or attribute. It is looked up in the nearest table around the op.

mod edit;
mod index;
mod references;
mod unregistered;

pub use index::SymbolIndex;
pub(crate) use references::references_in;
