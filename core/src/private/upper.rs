//! What expansions name on the floors above `ir`.

use super::Method;
use super::hooks::hook;
pub use crate::constraints::{AnyAttr, AnyType, IntoAttr};
use crate::interfaces::Folded;
pub use crate::interfaces::{Effect, EffectKind, Folder, HandleRole, Resource};
pub use crate::text::UnresolvedOperand;
pub use crate::text::op::plumbing::*;

hook!(Fold: Method(op: O) -> Option<Folded>, from Option<T>, [T], [T: Into<Folded>], |folded| folded.map(Into::into),
    "this folder has the wrong signature",
    "expected `fn(self, MyOpAdaptor<Option<Attribute>>, &Ir) -> Option<impl Into<Folded>>`");
