//! The ground floor: storage, handles, uniquing, builtin types and attributes, definitions and diagnostics.

mod analyses;
mod context;
mod definition;
mod diagnostic;
mod handle;
mod location;
pub(crate) mod registry;
mod uniquer;

pub use analyses::{Analyses, Analysis};
pub use context::Context;
pub use definition::*;
pub use diagnostic::*;
pub use location::Location;
pub use registry::{Attachment, Registration};
pub use uniquer::{AttrKind, Attribute, Name, NamedAttr, Nested, Param, Text, Type, TypeKind};

mod graph;
pub use graph::*;
