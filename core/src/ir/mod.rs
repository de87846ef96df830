//! The IR itself: storage, handles, uniquing, builtin types and attributes, definitions and diagnostics.

mod affine;
mod analyses;
mod attributes;
mod build;
mod context;
pub(crate) mod definition;
mod diagnostic;
mod graph;
mod handle;
mod location;
pub(crate) mod parallel;
pub(crate) mod registry;
pub mod shapes;
mod side_table;
mod types;
mod uniquer;
mod unknown;

pub use affine::*;
pub use analyses::{Analyses, Analysis};
pub use attributes::*;
pub use build::{Build, Builder, OpState};
pub use context::Context;
pub use definition::*;
pub use diagnostic::*;
pub use graph::*;
pub use location::{FileRange, Location, LocationAttr, LocationKind};
pub use registry::{Attachment, Named, Registration};
pub(crate) use side_table::{SideSet, SideTable};
pub use types::*;
pub use uniquer::{AttrKind, Attribute, Name, NamedAttr, Nested, Param, Text, Type, TypeKind};

pub use crate::support::number::*;
