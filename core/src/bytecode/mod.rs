//! MLIR's bytecode: versions 0 to 6 are read, and 6 is written.
//!
//! [`Ir::parse_source`](crate::Ir::parse_source) and [`Ir::read_bytecode`](crate::Ir::read_bytecode) read it, and
//! [`Op::to_bytecode`](crate::Op::to_bytecode) writes it. A dialect needs no code for that: its types and attributes are
//! stored as their text, and its ops by their definitions. It may add a [`Codec`], to store them more compactly, and be
//! [`Versioned`], so that files outlive its changes.
//!
//! ```
//! use odessa::bytecode::WriteOptions;
//! use odessa::prelude::*;
//! use odessa::text::ParseOptions;
//!
//! # fn main() -> Result {
//! let mut ir = Ir::new(&Context::new());
//! let module = ir.parse("module @library {}")?;
//! let bytes = module.to_bytecode(&ir, &WriteOptions::default())?;
//! let copy = ir.read_bytecode("library.mlirbc", &bytes, &ParseOptions::default())?.module;
//! assert_eq!(copy.display(&ir).to_string(), module.display(&ir).to_string());
//! # Ok(())
//! # }
//! ```

mod format;
mod interfaces;
mod layout;
mod read;
mod write;

pub(crate) use format::MAGIC;
#[cfg(feature = "opt")]
pub(crate) use format::VERSION;
pub use interfaces::*;
pub use read::Decoder;
#[cfg(feature = "opt")]
pub(crate) use write::Pieces;
pub use write::{Encoder, WriteOptions};
