//! What expansions name on the floors above `ir`.

use super::Method;
use super::hooks::hook;
pub use crate::constraints::{AnyAttr, AnyType, Has, IntoAttr};
use crate::interfaces::Folded;
pub use crate::interfaces::{Effect, EffectKind, Folder, HandleRole, InPlaceFolder, Resource};
pub use crate::ir::Named;
use crate::ir::Result;
pub use crate::passes::statistics::StatisticDef;
pub use crate::passes::{Canonicalize, DeclaredPass, OptionDef, PassDef, Statistic};
use crate::passes::{Pass, PassOption};
pub use crate::rewrite::{Pattern, PatternDef};
pub use crate::text::UnresolvedOperand;
pub use crate::text::op::plumbing::*;
pub use crate::text::props::{Prop, Property, dictionary_entry, property_dictionary};
use crate::translations::Translation;
pub use crate::translations::TranslationDef;

hook!(Fold: Method(op: O) -> Option<Folded>, from Option<T>, [T], [T: Into<Folded>], |folded| folded.map(Into::into),
    "this folder has the wrong signature",
    "expected `fn(self, MyOpAdaptor<Option<Attribute>>, &Ir) -> Option<impl Into<Folded>>`");

hook!(FoldInPlace: Method(op: O) -> Result<bool>,
    "this folder has the wrong signature", "expected `fn(self, &mut Ir) -> Result<bool>`");

pub fn make_pass<P: Pass + Default>() -> Box<dyn Pass> {
    Box::new(P::default())
}

pub fn share_pass<P: Pass + Sync>(pass: &dyn std::any::Any) -> Option<&(dyn Pass + Sync)> {
    Some(pass.downcast_ref::<P>()?)
}

pub fn analysis_id<A: crate::ir::Analysis>() -> std::any::TypeId {
    std::any::TypeId::of::<A>()
}

pub fn make_translation<T: Translation + Default>() -> Box<dyn Translation> {
    Box::new(T::default())
}

pub fn set_option<P: 'static, T: PassOption>(
    pass: &mut dyn std::any::Any,
    text: &str,
    field: fn(&mut P) -> &mut T,
) -> bool {
    pass.downcast_mut().zip(T::parse(text)).map(|(pass, value)| *field(pass) = value).is_some()
}
