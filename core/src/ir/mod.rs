//! The ground floor: storage, handles, uniquing, builtin types and attributes, definitions and diagnostics.

mod affine;
mod analyses;
mod attributes;
mod build;
mod context;
mod definition;
mod diagnostic;
mod handle;
mod location;
mod number;
pub(crate) mod parallel;
pub(crate) mod registry;
mod side_table;
pub(crate) mod sort;
pub(crate) mod stack;
pub(crate) mod suggest;
pub(crate) mod threads;
mod types;
mod uniquer;

pub use affine::*;
pub use analyses::{Analyses, Analysis};
pub use attributes::*;
pub use build::{Build, Builder, OpState};
pub use context::Context;
pub use definition::*;
pub use diagnostic::*;
pub use location::{FileRange, Location, LocationAttr, LocationKind};
pub use number::*;
pub use registry::{Attachment, Named, Registration};
pub(crate) use side_table::{SideSet, SideTable};
pub use types::*;
pub use uniquer::{AttrKind, Attribute, Name, NamedAttr, Nested, Param, Text, Type, TypeKind};

mod graph;
pub use graph::*;
